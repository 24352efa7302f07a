import { setFlagsFromString } from 'node:v8';
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';

/** V8's defaults suit programs that run for hours. Here its optimiser would still be busy when the work is done. */
export function tuneForLongRun(): void {
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=200 --semi-space-growth-factor=16');
}

/** For output that must wait. Proxies repeat so much that the quickest setting leaves a fortieth of them. */
export const packed = (text: string): Buffer =>
  Buffer.from(brotliCompressSync(text, { params: { [constants.BROTLI_PARAM_QUALITY]: 0 } }));

export const unpacked = (bytes: Buffer): string => brotliDecompressSync(bytes, { chunkSize: 2 ** 20 }).toString();
