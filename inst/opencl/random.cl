// Counter-based random numbers.

// The first half of Philox4x32-10 (Salmon and others, 2011). Each 32-bit word is held in 64 bits,
// so that one multiplication gives both halves of a product.
INLINE Int FN(random)(Int key, Int stream, Int counter) {
  const ulong low = 0xffffffffUL;
  Bits x0 = AS_BITS(counter), x1 = x0 >> 32, x2 = AS_BITS(stream), x3 = x2 >> 32;
  Bits k0 = AS_BITS(key), k1 = k0 >> 32;
  for (int round = 0; round < 10; round++, k0 += 0x9e3779b9UL, k1 += 0xbb67ae85UL) {
    Bits first = (x0 & low) * 0xd2511f53UL, second = (x2 & low) * 0xcd9e8d57UL;
    x0 = (second >> 32) ^ x1 ^ k0;
    x1 = second;
    x2 = (first >> 32) ^ x3 ^ k1;
    x3 = first;
  }
  return AS_INT((x1 << 32) | (x0 & low));
}
