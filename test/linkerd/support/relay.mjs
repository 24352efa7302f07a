import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';

/** Passes bytes both ways, until either side ends. */
export const join = (one, other) => pipeline(one, other, one, () => {});

/** Passes each connection to `from` on to `to`. Each is a socket's path, or a port on loopback. */
export function relay(from, to) {
  const address = (place) => (typeof place === 'number' ? { host: '127.0.0.1', port: place } : { path: place });
  return createServer((caller) => join(caller, connect(address(to)))).listen(address(from));
}
