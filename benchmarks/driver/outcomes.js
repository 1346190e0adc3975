// Names how a call to Rulekeeper ended: OK, or the reason for its refusal.

const OK = "OK";

const reasonOf = (status) => status.details.find((detail) => detail.reason).reason;

const outcomeOf = ({ status, data }) => (status === 200 ? OK : reasonOf(JSON.parse(data).error));

module.exports = { OK, outcomeOf, reasonOf };
