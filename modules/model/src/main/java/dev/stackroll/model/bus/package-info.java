/**
 * What verticles say to each other, and how it travels.
 *
 * <p>{@code Queries}, {@code Analytics}, {@code Copier} and {@code Notices} declare the addresses,
 * and most other types are their requests and replies. An {@code Endpoint} answers requests and a
 * {@code Topic} publishes. In a cluster the {@code Courier} takes both, in the form of a {@code
 * Wire}, to the {@code Mailbox} of the node that the {@code Layout} names.
 */
package dev.stackroll.model.bus;
