"use strict";

class Board {
  /** @param {number} size */
  constructor(size) {
    const line = () => new Array(2 * size).fill(false);
    this.size = size;
    this.columns = line();
    this.rising = line();
    this.falling = line();
  }

  /** @param {number} row @param {number} column */
  isFree(row, column) {
    return !this.columns[column]
      && !this.rising[row + column]
      && !this.falling[row - column + this.size];
  }

  /** @param {number} row @param {number} column @param {boolean} isTaken */
  mark(row, column, isTaken) {
    this.columns[column] = isTaken;
    this.rising[row + column] = isTaken;
    this.falling[row - column + this.size] = isTaken;
  }

  /** @param {number} row */
  solutions(row) {
    if (row === this.size) return 1;
    let count = 0;
    for (let column = 0; column < this.size; column++) {
      if (this.isFree(row, column)) {
        this.mark(row, column, true);
        count += this.solutions(row + 1);
        this.mark(row, column, false);
      }
    }
    return count;
  }
}

console.log(`${new Board(12).solutions(0)}`);
