/**
 * The HTTP API: who is calling, what they may do, how requests become queries and changes, and how
 * results and failures become replies. It holds no state but the bytes of uploads in flight.
 */
package dev.stackroll.http;
