import jkiln.bpf.*;
import jkiln.bpf.Enum;

/** Each `long name(long a, long b)` must give in the kernel what it gives on the JVM. */
@BPF(license = "GPL")
public abstract class Language extends BPFProgram {
    static final boolean NEVER = false;
    static final int[] PRIMES = {2, 3, 5, 7};
    static final byte[][] GRID = {{1, -2}, {3, -4}};
    final long instanceConstant = 1L << 40;

    enum Color { RED, GREEN, BLUE }

    @Type
    enum Code implements Enum<Code> { LOW, @EnumMember(40) HIGH, HIGHER }

    @Type
    record Point(int x, long y) {
        long sum() { return x + y; }
    }

    @Type
    record Range(int low, int high) {
        Range {
            if (low > high) { int swapped = low; low = high; high = swapped; }
        }

        public int high() { return high + 1; }
    }

    @Type
    static class Box extends Struct {
        int count;
        long preset = 7;
        @Size(3) short[] slots = new short[3];

        Box() {}

        Box(int count) {
            this();
            this.count = count + 1;
        }

        void bump(int by) { count += by; }
    }

    @BPFFunction int next(int[] counter) { return ++counter[0]; }
    @BPFFunction int pair(int left, int right) { return left * 10 + right; }
    @BPFFunction static long total(long[] values) { long sum = 0; for (long v : values) sum += v; return sum + values.length; }
    @BPFFunction(inline = false) long apart(byte small, char wide, boolean flag) { return flag ? small : wide; }
    @BPFFunction(inline = false) Point mirror(Point p) { p = new Point((int) p.y(), p.x()); return p; }
    @BPFFunction Box made(int n) { Box box = new Box(); box.count = n; return box; }
    @BPFFunction Box larger(Box one, Box other) { return one.count > other.count ? one : other; }
    @BPFFunction int[] both(int n) { return new int[] {n, -n}; }
    @BPFFunction int over(int x) { return 1; }
    @BPFFunction int over(long x) { return 2; }
    @BPFFunction int register(int signed) { return signed + 1; }

    @BuiltinBPFFunction("$arg1 + $arg2") static int add(int x, int y) { return x + y; }
    @BuiltinBPFFunction("$arg1 * $arg1") static int square(int x) { return x * x; }
    @BuiltinBPFFunction("({ int v = 3; v + $arg1; })") static int plusThree(int x) { return x + 3; }

    @BPFFunction long wraps(long a, long b) { int x = (int) a; return (x + 1 > x ? 1 : 0) + (a + 1 > a ? 2 : 0) + x * x + -x; }
    @BPFFunction long shifts(long a, long b) { return (1 << b) ^ ((int) a >> b) ^ ((int) a >>> b) ^ (a << b) ^ (a >> b) ^ (a >>> b) ^ ((byte) a >>> 33); }
    @BPFFunction long divides(long a, long b) { return b == 0 ? 0 : a / b * 31 + a % b; }
    @BPFFunction long dividesInts(long a, long b) { int x = (int) a, y = (int) b; return y == 0 ? x / 7 + x % -3 : x / y * 31L + x % y; }
    @BPFFunction long casts(long a, long b) { return (char) a + (byte) a * 3L + (short) b + (char) (byte) b + (char) 300 + (long) 1e9; }
    @BPFFunction long compound(long a, long b) { byte x = (byte) a; x += 200; x >>>= 1; char c = 'z'; c *= b; c--; int i = (int) a; i /= 3L; i <<= b; return x + c + i; }
    @BPFFunction long order(long a, long b) { int i = (int) a; i += i++; i = i++ + ++i * i--; return pair(i++, i++) + (i = 5) * i; }
    @BPFFunction long orderOfCalls(long a, long b) { int[] n = {(int) a}; return pair(next(n), next(n)) + n[0] * 3 - next(n) + pair(n[0], next(n)); }
    @BPFFunction long orderOfPlaces(long a, long b) { int[] v = new int[4]; int i = 0; v[i++] = i++; v[i] = i = 3; v[0] += next(v); v[next(v) & 3]++; return v[0] + v[1] * 10 + v[2] * 100 + v[3] * 1000; }
    @BPFFunction long shortCircuits(long a, long b) { int i = 0; boolean r = a > 0 && i++ == 0 || b > 0 && (i += 10) > 10; r ^= a < b & i++ > 0; return r ? i : -i; }
    @BPFFunction long constants(long a, long b) { final int local = 4; return (NEVER ? 1 : 0) + PRIMES[(int) a & 3] + GRID[(int) a & 1][(int) b & 1] + instanceConstant + local + Long.MIN_VALUE + Integer.MIN_VALUE; }
    @BPFFunction long templates(long a, long b) { int v = (int) a; int[] n = {1}; return add(v, 5) * 2 + square(v++) + square(next(n)) + plusThree(v) + square(v - 1); }
    @BPFFunction long zeroed(long a, long b) { long sum = 0; for (int i = 0; i < 3; i++) { int[] v = new int[4]; sum += v[(int) a & 3]; v[(int) a & 3] = 9; } return sum; }
    @BPFFunction long loops(long a, long b) {
        long sum = 0; int i = 0;
        while (i++ < (a & 7)) { if (i == 2) continue; sum += i; }
        do { if (i == 4) continue; sum *= 3; } while (++i < 6);
        for (int j = 0, k = 9; j < k; j += j++ + 1, k--) { if (j == 1) continue; sum ^= k; }
        for (;;) { if (++i > 12) break; }
        return sum + i;
    }
    @BPFFunction long labels(long a, long b) {
        long sum = 0;
        again: outer: for (int i = 0; i < 4; i++) {
            inner: for (int j : PRIMES) {
                switch (j + (int) (a & 3)) { case 3: continue; case 4: continue outer; case 5: break; case 8: break inner; case 9: break again; default: sum += 100; }
                sum += j;
            }
            block: { if (i == (b & 3)) break block; sum *= 2; }
        }
        return sum;
    }
    @BPFFunction long switches(long a, long b) {
        int r = 0, i = (int) a & 7;
        switch (i++) { case 0: int late; case 1, 2: late = 5; r += late; break; default: r--; case 6: r += 20; }
        switch ((char) b) { case 'a', 0xFFFF -> r += 100; case 1 -> { r *= 2; } default -> { } }
        return r + switch ((byte) a) { case -1 -> i++; case 0 -> { for (int k = 0; k < 3; k++) if (k == b) yield k; yield 9L; } default -> switch (i) { case 2: yield 7; default: yield i--; }; } + i;
    }
    @BPFFunction long enums(long a, long b) {
        Color color = a > 0 ? Color.RED : b > 0 ? Color.GREEN : Color.BLUE;
        Code code = color == Color.RED ? Code.LOW : color.equals(Color.GREEN) ? Code.HIGH : Code.HIGHER;
        return color.ordinal() + code.value() * 10 + code.ordinal() * 1000 + switch (color) { case RED -> 0; case GREEN, BLUE -> 10000; };
    }
    @BPFFunction long records(long a, long b) {
        Point p = new Point((int) a, b), previous = p;
        for (int i = 0; i < 3; i++) { previous = p; p = new Point((int) p.y(), p.sum()); }
        Point q = mirror(p);
        var range = new Range((int) a, (int) b);
        return p.sum() * 3 + previous.x() + q.y + range.low() * 5L + range.high() + (a < b ? p : q).x();
    }
    @BPFFunction long aliases(long a, long b) {
        Box one = new Box(), same = one, other = new Box((int) b);
        same.count = (int) a; one.slots[1] = 3; same.bump(2);
        larger(one, other).preset++;
        Box chosen = null;
        if (a > b) { Box inner = made(4); chosen = inner; } else if (a == 0) chosen = one;
        short[] slots = one.slots; slots[2]--;
        return one.count + one.preset * 3 + other.preset + (chosen == null ? 0 : chosen.count) + (chosen == one ? 50 : 0) + same.slots[1] + one.slots[2];
    }
    @BPFFunction long renewed(long a, long b) { Box box = new Box(); for (int i = 0; i < 3; i++) box = made(box.count + (int) a); return box.count; }
    @BPFFunction long arrays(long a, long b) {
        long[] x = {a, b}, y = new long[2];
        for (int i = 0; i < 3; i++) { y[0] = x[1]; y[1] = x[0] + x[1]; long[] t = x; x = y; y = t; }
        int[][] m = new int[2][3]; m[1][2] = (int) a; int[] row = m[1]; row[0] = 4;
        return total(x) + total(new long[] {1, 2, a}) + m[1][0] + row[2] + m.length * m[0].length + both((int) b)[1];
    }
    @BPFFunction long strings(long a, long b) {
        @Size(8) String text = "one";
        String before = text;
        if (a > 0) text = "three";
        return text.length() + before.charAt(1) + (text.equals("three") ? 1000 : 0) + (text.isEmpty() ? 1 : 0) + switch (text) { case "on", "two" -> 1; case "one" -> 20000; default -> 30000; };
    }
    @BPFFunction long calls(long a, long b) { Integer boxed = (int) a; boxed++; return apart((byte) a, (char) b, a < b) + over(1) + over(1L) * 10 + boxed.longValue(); }
    @BPFFunction long jdk(long a, long b) {
        int x = (int) a;
        return Math.min(a, b) ^ Math.max(x, 3) ^ Math.abs(x) ^ Math.floorMod(a, 7) ^ Math.floorDiv(x, -5) * 3L ^ Long.compareUnsigned(a, b) * 5 ^ Integer.toUnsignedLong(x)
            ^ Long.rotateLeft(a, (int) b) ^ Integer.reverseBytes(x) ^ Short.reverseBytes((short) b) ^ Long.bitCount(a) << 8 ^ Integer.numberOfLeadingZeros(x) << 16
            ^ Long.numberOfTrailingZeros(b) << 24 ^ Integer.highestOneBit(x) ^ Long.divideUnsigned(a, b | 1) ^ Byte.toUnsignedInt((byte) b) ^ Math.clamp(a, -5, 9) ^ Integer.reverse(x) * 7;
    }
    @BPFFunction long boxes(long a, long b) {
        Integer i = (int) a; Long l = (long) (int) a; Short s = (short) a; Character c = (char) a; Boolean z = a < b; int n = 0;
        boolean[] same = {i.equals((int) a), i.equals(l), l.equals((int) a), l.equals(b), s.equals((short) b), s.equals(c), c.equals((char) b), z.equals(true), z.equals(1), i.equals(null), i.equals("1"), l.equals(n++)};
        long bits = n;
        for (boolean one : same) bits = bits * 2 + (one ? 1 : 0);
        return bits;
    }
    @BPFFunction long names(long unsigned, long NULL) { int linux = 1, __int128 = 2, u32 = 3, größe = 4, $x = 5, typeof = 6, SEC = 7, register = 8, bpf_loop = 9; return register(register) + unsigned + NULL + linux + __int128 + u32 + größe + $x + typeof + SEC + bpf_loop; }
    @BPFFunction long allConstants(long a, long b) { long sum = Code.values().length; for (Code code : Code.values()) sum = sum * a + code.value(); return sum + Color.values()[(int) b & 1].ordinal(); }
    @BPFFunction long wideOrder(long a, long b) { Box box = new Box(); Box other = new Box(); Box first = box; box.count = (box = other).count + 5; first.slots[(int) a & 1] += first.slots[0] = 7; return first.count * 100 + other.count + first.slots[0] * 3 + first.slots[1]; }
    @BPFFunction long yieldsInOperands(long a, long b) { int i = (int) a; i += switch ((int) b & 1) { case 0 -> { i = 100; yield i++; } default -> i--; } * (i > 0 ? i++ : --i); while (switch (i & 1) { case 0 -> false; default -> ++i != 0; }) b++; return i + b; }
    @BPFFunction long characters(long a, long b) { char c = (char) a; Character boxed = c; short s = (short) b; s >>>= 2; s /= 3; long r = a > b ? c : -1; r += b > 0 ? 'a' : s; c %= 7; c += 1.0 > 0 ? 65535 : 0; return r + c + boxed + (c == s ? 1 : 0) + ~c + -(char) b; }
    @BPFFunction long smallArrays(long a, long b) { byte[] v = new byte[8]; int[] w = {1, 2}; for (int i = 0; i < 40; i++) { v[(int) (a >> i) & 7] += i; w[(int) (b >> i) & 1]++; } return v[(int) b & 7] * 100 + w[0]; }
    @BPFFunction long remaindersAsIndexes(long a, long b) { long[] v = {1, 2, a, b, 5}; int slot = ((int) a & Integer.MAX_VALUE) % v.length; return v[slot] + v[Math.floorMod(b, 5)] * 3 + v[(int) (a % 3) + 2] * 7 + (b < 0 ? 0 : v[(int) (b % 5)]); }
    @BPFFunction long series(long a, long b) { long sum = 0; for (long i = 0; i < (a & 15); i++) sum += i * i * b; return sum; }
}
