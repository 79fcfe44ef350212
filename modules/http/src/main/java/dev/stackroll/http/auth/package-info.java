/**
 * Finds a request's key, token or cookie, and signs people in. Start at {@code RequestAdmission}.
 */
package dev.stackroll.http.auth;
