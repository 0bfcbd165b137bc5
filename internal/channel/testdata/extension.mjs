// Plays the extension with its real code, over lines of base64 on stdio: argv has the origin and the credential, or
// no credential to pair. It says the code or "hello", and then echoes. A failure is its last line, on stderr.
import { createInterface } from 'node:readline';
import { encode, greet, introduce } from '../../../extension/worker/channel.js';

const [origin, credential] = process.argv.slice(2);
const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const wire = {
  send: (data) => console.log(Buffer.from(data).toString('base64')),
  next: async () => new Uint8Array(Buffer.from((await lines.next()).value, 'base64')),
};

try {
  const { channel, code } = credential
    ? { channel: await greet(wire, encode(credential), origin), code: 'hello' }
    : await introduce(wire, origin);
  wire.send(await channel.seal(code));
  for (;;) wire.send(await channel.seal(await channel.open(await wire.next())));
} catch (error) {
  console.error(error.why ?? error.name);
  process.exit(1);
}
