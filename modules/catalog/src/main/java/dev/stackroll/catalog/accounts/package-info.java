/** People: their accounts, sign-ins and roles. Nothing is cached, so every change holds at once. */
@NullMarked
package dev.stackroll.catalog.accounts;

import org.jspecify.annotations.NullMarked;
