// Prints every figure of docs/speed.md. Arguments choose among: command, verdicts, start, launch, typing, frames.
import { execFileSync } from 'node:child_process';
import { cpus } from 'node:os';
import { command } from './command.mjs';
import { pages } from './page.mjs';
import { start } from './start.mjs';
import { verdicts } from './verdicts.mjs';

const parts = process.argv.slice(2);
const peer = Number(
  execFileSync('.tools/peer/bin/python', ['bench/peer_speed.py'], { encoding: 'utf8' }),
);
console.log(
  `${cpus().length} cores of ${cpus()[0].model}. The Triton-Viz tracer: ${peer.toLocaleString('en')} requests a second.`,
);
if (parts.length === 0 || parts.includes('command')) await command(peer);
if (parts.length === 0 || parts.includes('verdicts')) await verdicts();
if (parts.length === 0 || parts.includes('start')) await start();
await pages(peer, parts);
