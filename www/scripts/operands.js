// Sorts the operands of a wasm module's instructions into piles by kind, and back. xz packs the
// piles 5% smaller than the module. The build imports this module, and the page holds it inline.
//
// Both directions take the same walk, so an instruction that is misread costs only compression.

const [OPCODES, LOCALS, OFFSETS, NUMBERS, LABELS, REST] = [0, 1, 2, 3, 4, 5];
const PILES = 6;
const NO_OPERAND = -1;
const CODE_SECTION = 10;
/** The bit of a LEB128 number's byte that says that another follows. */
const MORE = 0x80;

/** The pile of each opcode's operand. */
const PILE_OF = new Int8Array(256)
  .fill(NO_OPERAND)
  .fill(OPCODES, 0x02, 0x05) // block, loop and if
  .fill(LABELS, 0x0c, 0x0e) // branches
  .fill(OPCODES, 0x10, 0x11) // call
  .fill(LOCALS, 0x20, 0x23)
  .fill(OPCODES, 0x23, 0x25) // globals
  .fill(OFFSETS, 0x28, 0x3f) // loads and stores
  .fill(NUMBERS, 0x41, 0x43) // integer constants
  .fill(OPCODES, 0xfc, 0xfe); // opcodes of two bytes

/**
 * Goes through a module, telling `move` the pile of each byte.
 * @param {number} length
 * @param {(at: number, pile: number) => number} move Moves the byte, and returns it.
 */
function walk(length, move) {
  let at = 0;
  while (at < 8) move(at++, REST);
  for (let section = 0; section !== CODE_SECTION;) {
    section = move(at++, REST);
    let size = 0;
    for (let shift = 0, byte = MORE; byte & MORE; shift += 7) {
      byte = move(at++, REST);
      size |= (byte & ~MORE) << shift;
    }
    const end = at + size;
    while (section !== CODE_SECTION && at < end) move(at++, REST);
    while (at < end) {
      const pile = PILE_OF[move(at++, OPCODES)];
      // The alignment comes before the offset, and follows from the opcode.
      if (pile === OFFSETS) move(at++, OPCODES);
      if (pile !== NO_OPERAND) while (move(at++, pile) & MORE);
    }
  }
  while (at < length) move(at++, REST);
}

/**
 * @param {Uint8Array} wasm
 * @returns {Blob} Where each pile starts, and then the piles.
 */
export function sortOperands(wasm) {
  /** @type {number[][]} */
  const piles = Array.from({ length: PILES }, () => []);
  walk(wasm.length, (at, pile) => {
    piles[pile].push(wasm[at]);
    return wasm[at];
  });
  const starts = new Uint32Array(PILES);
  for (let pile = 1; pile < PILES; pile++) starts[pile] = starts[pile - 1] + piles[pile - 1].length;
  return new Blob([starts, Uint8Array.from(piles.flat())]);
}

/**
 * @param {ArrayBuffer} sorted
 * @returns {Uint8Array<ArrayBuffer>}
 */
export function restoreOperands(sorted) {
  const next = new Uint32Array(sorted, 0, PILES).slice();
  const piles = new Uint8Array(sorted, next.byteLength);
  const wasm = new Uint8Array(piles.length);
  walk(wasm.length, (at, pile) => (wasm[at] = piles[next[pile]++]));
  return wasm;
}

if (globalThis.warpscope) Object.assign(warpscope, { restoreOperands });
