/**
 * Says what an operation is: a public method with a {@code Route} and a {@code Doc}, which takes a
 * {@code Call} and request records, and gives a future of a reply record. Start at {@code Route}.
 * The parameters and replies that many resources share are here too.
 */
package dev.stackroll.api.operation;
