// Encodes the few Protocol Buffers fields that the driver sends. Field numbers are below 16.

const LENGTH_DELIMITED = 2;

function varint(value) {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...varint(value >>> 7)];
}

/** A string or a nested message. */
function bytesField(number, value) {
  const data = Buffer.from(value);
  const prefix = [(number << 3) | LENGTH_DELIMITED, ...varint(data.length)];
  return Buffer.concat([Buffer.from(prefix), data]);
}

const boolField = (number, value) => Buffer.from([number << 3, value ? 1 : 0]);

module.exports = { boolField, bytesField };
