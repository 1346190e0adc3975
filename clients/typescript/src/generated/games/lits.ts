// Generated from proto/ by `make typescript`. Do not edit.

/**
 * The shape of a tetromino, in any rotation or reflection.
 *
 * - SHAPE_UNSPECIFIED: Not given.
 * - SHAPE_L: Three in a line, and one beside an end.
 * - SHAPE_I: Four in a line.
 * - SHAPE_T: Three in a line, and one beside the middle.
 * - SHAPE_S: Two pairs, offset by one.
 */
export type Shape =
  | "SHAPE_UNSPECIFIED"
  | "SHAPE_L"
  | "SHAPE_I"
  | "SHAPE_T"
  | "SHAPE_S";

/** A game of Battle of LITS at one moment. */
export interface State {
  /** The symbols printed on the board: 100 characters of "X", "O" and ".", in reading order. */
  layout: string;
  /** The pieces on the board, first placed first. */
  pieces: Piece[];
  /** Whether seat 2 used the pie rule, and so plays X. */
  swapped: boolean;
  /** The number of the next move, counting from 1. A swap is a move. */
  turn: number;
}

/** A move in Battle of LITS. */
export interface Move {
  /** Places a piece. Its shape may be left out, and its cells may come in any order. */
  place?: Piece;
  /** Exchanges symbols with the opponent: seat 2 only, straight after the first piece. */
  swap?: Swap;
}

/** The pie rule, which takes no arguments. */
export interface Swap {
}

/** A tetromino in its place. */
export interface Piece {
  /** Its shape. */
  shape: Shape;
  /** Its four cells in reading order, from "a1" at the top left to "j10" at the bottom right. */
  cells: string[];
}

/** The table as anyone sees it. The game has no secrets. */
export interface View {
  /**
   * The board as ten rows from the top. An uncovered cell is "X", "O" or ".",
   * and a covered one is its piece's shape: "l", "i", "t" or "s".
   */
  rows: string[];
  /** The symbols printed on the board, covered or not: 100 characters in reading order. */
  layout: string;
  /** The pieces on the board, first placed first. */
  pieces: Piece[];
  /** The seat that placed each of `pieces`. */
  placedBy: number[];
  /** The pieces that are left to place. */
  supply: Stock[];
  /** The seat that plays X. */
  xSeat: number;
  /** The seat that plays O. */
  oSeat: number;
  /** Whether the seat to move may swap. */
  canSwap: boolean;
}

/** How many pieces of one shape there are. */
export interface Stock {
  /** The shape. */
  shape: Shape;
  /** The number of pieces. */
  count: number;
}

/** The game's components. */
export interface Components {
  /** The number of cells along each side of the board. */
  boardSize: number;
  /** The pieces that the players share. */
  tetrominoes: Tetromino[];
  /** The layouts that the `layout` option can name: 100 characters each, by name. */
  presets: { [key: string]: string };
}

/** One of the four kinds of piece. */
export interface Tetromino {
  /** Its shape. */
  shape: Shape;
  /** How many the game starts with. */
  count: number;
  /** The piece in one orientation, as rows in which "#" is part of the piece. */
  rows: string[];
}
