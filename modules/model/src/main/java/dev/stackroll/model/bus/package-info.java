/** What verticles say to each other: each address with its request, reply and deadline. */
package dev.stackroll.model.bus;
