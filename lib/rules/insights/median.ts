/** Moves the value of that rank to that index, with none larger before it. This is several times quicker than sorting. */
function placeRank(values: Float64Array, rank: number): number {
  let [first, last] = [0, values.length - 1];
  while (first < last) {
    // Chosen by chance, so that no order of the values is slow.
    const pivot = values[first + Math.floor(Math.random() * (last - first + 1))] as number;
    let left = first;
    let right = last;
    while (left <= right) {
      while ((values[left] as number) < pivot) left++;
      while ((values[right] as number) > pivot) right--;
      if (left > right) break;
      const moved = values[left] as number;
      values[left++] = values[right] as number;
      values[right--] = moved;
    }
    if (right < rank) first = left;
    if (rank < left) last = right;
  }
  return values[rank] as number;
}

export function median(values: ArrayLike<number>): number | null {
  if (values.length === 0) return null;
  const copy = new Float64Array(values);
  const middle = copy.length >> 1;
  const high = placeRank(copy, middle);
  return copy.length % 2 === 1 ? high : (placeRank(copy.subarray(0, middle), middle - 1) + high) / 2;
}
