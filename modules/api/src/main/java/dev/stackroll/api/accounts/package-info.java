/**
 * Manages who has access: accounts, their passwords and their roles in projects, and tokens. Start
 * at {@code AccountOperations}. Signing in needs a cookie, so its routes are in {@code http}.
 */
package dev.stackroll.api.accounts;
