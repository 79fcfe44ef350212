/** A Vert.x application that embeds Stackroll. */
@NullMarked
package dev.stackroll.example;

import org.jspecify.annotations.NullMarked;
