import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';

/** For output that must wait. Proxies repeat so much that the quickest setting leaves a fortieth of them. */
export const packed = (text: string): Buffer =>
  Buffer.from(brotliCompressSync(text, { params: { [constants.BROTLI_PARAM_QUALITY]: 0 } }));

export const unpacked = (bytes: Buffer): string => brotliDecompressSync(bytes, { chunkSize: 2 ** 20 }).toString();
