/**
 * Owns the HTTP API: who is calling, what they may do, how requests become queries and changes, and
 * how results and failures become replies. It also serves the dashboard's files.
 *
 * <p>Start at {@code Api}, which lists every {@code Route} and leads a request through {@code
 * Access} to its action. Actions are in the {@code *Routes} classes; each takes a {@code Call} and
 * gives a {@code Reply}. {@code *Form} classes read bodies, {@code *Views} write JSON, {@code
 * Live*} push changes over WebSockets, and {@code ProblemReplies} alone turns a failure into a
 * status. {@link dev.stackroll.http.Operations} does the same work for the event bus.
 *
 * <p>All verticles share one {@code Backend}, which is what the routes stand on, and one {@code
 * Allowances}, which bounds uploads, connections, sockets and rates.
 */
package dev.stackroll.http;
