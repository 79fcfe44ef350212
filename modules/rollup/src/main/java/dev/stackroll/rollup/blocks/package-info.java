/**
 * Stores analytics rows packed into blocks, in one table for all projects. A {@code BlockKey} says
 * where a row belongs, a {@code PackedBlock} is what is stored, and a {@code BlockCursor} reads it.
 * Writers change blocks through a {@code BlockEditor}, and {@code HitBlockStore} looks after them.
 */
package dev.stackroll.rollup.blocks;
