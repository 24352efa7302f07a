// Holds a pod's network namespace. That has only loopback, so sockets in the file system lead in and out.
import { relay } from './relay.mjs';

for (const [from, to] of JSON.parse(process.argv[2])) relay(from, to);
console.log('listening');
