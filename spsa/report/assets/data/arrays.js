// Flat arrays. Rows of unequal length lie end to end: row i runs from `offsets[i]` to `offsets[i + 1]`.

function offsetsOf(lengths) {
  const offsets = new Int32Array(lengths.length + 1);
  for (let i = 0; i < lengths.length; i++) offsets[i + 1] = offsets[i] + lengths[i];
  return offsets;
}

function ownersOf(offsets) {
  const owners = new Int32Array(offsets[offsets.length - 1]);
  for (let row = 0, member = 0; member < owners.length; row++) {
    while (member < offsets[row + 1]) owners[member++] = row;
  }
  return owners;
}

const fromSteps = (steps) => offsetsOf(steps).subarray(1);

// Numbers cut into runs of the given lengths.
function runsOf(numbers, lengths) {
  const offsets = offsetsOf(lengths);
  return Array.from(lengths, (_, at) => numbers.subarray(offsets[at], offsets[at + 1]));
}

function lookUp(values, places) {
  const found = new Int32Array(places.length);
  for (let i = 0; i < places.length; i++) found[i] = values[places[i]];
  return found;
}

function countsOf(numbers, size) {
  const counts = new Int32Array(size);
  for (let i = 0; i < numbers.length; i++) counts[numbers[i]]++;
  return counts;
}

// The first place in an ordered list that holds `number` or more.
function placeOf(list, number) {
  let low = 0;
  for (let high = list.length; low < high;) {
    const middle = (low + high) >> 1;
    if (list[middle] < number) low = middle + 1;
    else high = middle;
  }
  return low;
}

// The row that holds each of some members, which are in order.
function rowsHolding(offsets, members) {
  const STRIDE = 64; // Few members lie many rows apart.
  const rows = new Int32Array(members.length);
  for (let at = 0, row = 0; at < members.length; at++) {
    while (row + STRIDE < offsets.length && offsets[row + STRIDE] <= members[at]) row += STRIDE;
    while (offsets[row + 1] <= members[at]) row++;
    rows[at] = row;
  }
  return rows;
}

// A typed array's own `filter` is several times slower.
function numbersWhere(numbers, passes) {
  const kept = new Int32Array(numbers.length);
  let end = 0;
  for (let at = 0; at < numbers.length; at++) if (passes(numbers[at], at)) kept[end++] = numbers[at];
  return kept.subarray(0, end);
}
