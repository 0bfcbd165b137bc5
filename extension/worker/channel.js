// The extension's half of the handshake and of the sealed frames. internal/channel is the other half, and its tests
// run this file. It uses nothing of Chrome's.

export const PROTOCOL = 1;
const CURVE = { name: 'ECDH', namedCurve: 'P-256' };

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */
/**
 * A socket that gives its messages one at a time. `next` rejects once it has closed.
 * @typedef {{send(data: Bytes): void, next(): Promise<Bytes>}} Wire
 */

/** The other end broke the protocol. */
export class Refusal extends Error {
  /** @param {'stranger' | 'credential' | 'protocol'} why */
  constructor(why) {
    super(why);
    this.why = why;
  }
}

/** @param {string} text */
export const encode = (text) => new TextEncoder().encode(text);
/** @param {Bytes} bytes */
export const decode = (bytes) => new TextDecoder().decode(bytes);
/** @param {string} text */
export const fromBase64 = (text) => Uint8Array.from(atob(text), (c) => c.charCodeAt(0));
/** @param {Bytes} bytes */
const toBase64 = (bytes) => btoa(String.fromCharCode(...bytes));

/**
 * Proves the credential to the broker, after the broker has proved it.
 * @param {Wire} wire @param {Bytes} credential @param {string} origin
 */
export async function greet(wire, credential, origin) {
  const mine = await freshKey();
  say(wire, { key: toBase64(mine.key) });
  const theirs = await hear(wire);
  const secrets = await derive(mine, theirs.key, credential, origin);
  if (theirs.proof !== secrets.brokerProof) throw new Refusal('credential');
  say(wire, { proof: secrets.extensionProof });
  return secrets.channel;
}

/**
 * Agrees on keys with no credential. Committing to our key before seeing theirs leaves someone in the middle one
 * guess at the code. The channel is nobody's until the person has compared that code.
 * @param {Wire} wire @param {string} origin
 */
export async function introduce(wire, origin) {
  const mine = await freshKey();
  say(wire, { commitment: toBase64(new Uint8Array(await crypto.subtle.digest('SHA-256', mine.key))) });
  const theirs = await hear(wire);
  say(wire, { key: toBase64(mine.key) });
  const { channel, code } = await derive(mine, theirs.key, new Uint8Array(), origin);
  return { channel, code };
}

/** @param {Wire} wire @param {object} fields */
function say(wire, fields) {
  wire.send(encode(JSON.stringify({ protocol: PROTOCOL, ...fields })));
}

/** @param {Wire} wire @returns {Promise<{key: string, proof?: string}>} */
async function hear(wire) {
  const data = await wire.next();
  let message;
  try {
    message = JSON.parse(decode(data));
  } catch {
    throw new Refusal('stranger');
  }
  if (typeof message?.protocol !== 'number') throw new Refusal('stranger');
  if (message.protocol !== PROTOCOL) throw new Refusal('protocol');
  return message;
}

async function freshKey() {
  const { privateKey, publicKey } = await crypto.subtle.generateKey(CURVE, false, ['deriveBits']);
  return { privateKey, key: new Uint8Array(await crypto.subtle.exportKey('raw', publicKey)) };
}

/** @param {{privateKey: CryptoKey, key: Bytes}} mine @param {string} theirs @param {Bytes} salt @param {string} origin */
async function derive(mine, theirs, salt, origin) {
  const { subtle } = crypto;
  let shared;
  try {
    const key = await subtle.importKey('raw', fromBase64(theirs), CURVE, false, []);
    shared = await subtle.deriveBits({ name: 'ECDH', public: key }, mine.privateKey, 256);
  } catch {
    throw new Refusal('stranger');
  }
  const info = encode(`tabrein ${PROTOCOL} ${origin} ${toBase64(mine.key)} ${theirs}`);
  const material = await subtle.importKey('raw', shared, 'HKDF', false, ['deriveBits']);
  const bits = await subtle.deriveBits({ name: 'HKDF', hash: 'SHA-256', salt, info }, material, 136 * 8);
  const part = (/** @type {number} */ n) => new Uint8Array(bits, n * 32, 32);
  return {
    channel: new Channel(
      await subtle.importKey('raw', part(0), 'AES-GCM', false, ['encrypt']),
      await subtle.importKey('raw', part(1), 'AES-GCM', false, ['decrypt']),
    ),
    extensionProof: toBase64(part(2)),
    brokerProof: toBase64(part(3)),
    code: String(new DataView(bits).getBigUint64(128) % 1_000_000n).padStart(6, '0'),
  };
}

/** Seals and opens frames. The nonce counts them, so one that is replayed, dropped or reordered does not open. */
export class Channel {
  #out;
  #in;
  #sent = 0n;
  #received = 0n;

  /** @param {CryptoKey} outward @param {CryptoKey} inward */
  constructor(outward, inward) {
    this.#out = outward;
    this.#in = inward;
  }

  /** @param {string} text */
  async seal(text) {
    return new Uint8Array(await crypto.subtle.encrypt(cipher(this.#sent++), this.#out, encode(text)));
  }

  /** @param {Bytes} frame */
  async open(frame) {
    return decode(new Uint8Array(await crypto.subtle.decrypt(cipher(this.#received++), this.#in, frame)));
  }
}

/** @param {bigint} count */
function cipher(count) {
  const iv = new Uint8Array(12);
  new DataView(iv.buffer).setBigUint64(4, count);
  return { name: 'AES-GCM', iv };
}
