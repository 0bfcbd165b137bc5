// Counts o200k tokens: a line in is a JSON string, and a line out is its count.
import { createInterface } from 'node:readline';
import { get_encoding } from 'tiktoken';

const encoding = get_encoding('o200k_base');
for await (const line of createInterface({ input: process.stdin })) {
  console.log(String(encoding.encode_ordinary(JSON.parse(line)).length));
}
