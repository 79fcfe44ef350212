/**
 * Stores who may do what: the accounts, sign-ins and roles of people, and the tokens of programs.
 * Start with {@code Accounts}. Nothing is cached, so every change holds at once.
 */
package dev.stackroll.catalog.accounts;
