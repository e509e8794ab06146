// A square's number counts row by row from a1.

export const squareName = (square, width) =>
  `${String.fromCharCode(97 + (square % width))}${Math.floor(square / width) + 1}`;
export const squareNumber = (name, width) => (name.slice(1) - 1) * width + name.charCodeAt(0) - 97;
