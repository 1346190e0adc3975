// Names how a call to Rulekeeper ended: OK, the reason for its refusal, or a bare failure.

const OK = "OK";

/** A failure that tells the caller neither why it happened nor when to retry. */
const bareFailure = (code) => `bare ${code}`;

const reasonOf = (status) => status.details.find((detail) => detail.reason).reason;

function outcomeOf({ status, data }) {
  if (status === 200) return OK;
  return data.includes('"reason":') ? reasonOf(JSON.parse(data).error) : bareFailure(status);
}

/** Returns how many times each outcome occurs. */
function tally(outcomes) {
  const counts = {};
  for (const outcome of outcomes) counts[outcome] = (counts[outcome] ?? 0) + 1;
  return counts;
}

module.exports = { OK, bareFailure, outcomeOf, reasonOf, tally };
