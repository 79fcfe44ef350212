/**
 * Decides who is calling and what they may do. Start at {@code AccessControl}, which holds a {@code
 * Credential} to a route's {@code Need} and gives a {@code Caller}. {@code SubmissionGate} then
 * holds a project's keys to its allowed origins and rates.
 */
package dev.stackroll.api.access;
