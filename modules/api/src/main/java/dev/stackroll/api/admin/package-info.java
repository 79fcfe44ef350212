/** Holds what an operator can check and repair while the server runs. */
package dev.stackroll.api.admin;
