import static jkiln.bpf.BPFJ.*;

import java.time.Duration;
import java.util.*;
import jkiln.bpf.*;
import jkiln.bpf.kernel.*;

/** Passes values between the kernel and user space in every way that there is. Run with assertions on. */
@BPF(license = "GPL")
public abstract class Sharing extends BPFProgram {
    @Type enum Kind { PLAIN, @EnumMember(9) SPECIAL }

    @Type enum Level { @EnumMember(1) LOW }

    @Type record Key(byte tag, long id, @Size(5) String name) {}

    @Type record Prefix(int bits, @Size(4) byte[] address) {}

    @Type static class Word extends Union { int whole; @Size(4) byte[] bytes; }

    @Type static class Everything extends Struct {
        boolean flag; char letter; Kind kind; Key key; Word word;
        @Size(2) @Size(3) short[][] grid;
        @Size(300) String text;
        @Unsigned int signed;
    }

    @Type static class Exchange { int given; long taken; }

    @BPFMapDefinition(maxEntries = 2) BPFHashMap<Key, Everything> structs;
    @BPFMapDefinition(maxEntries = 8) BPFHashMap<@Size(8) String, Integer> words;
    @BPFMapDefinition(maxEntries = 64) BPFLRUHashMap<Integer, Long> recent;
    @BPFMapDefinition(maxEntries = 4) BPFArray<Long> array;
    @BPFMapDefinition(maxEntries = 1) BPFArray<Level> levels;
    @BPFMapDefinition(maxEntries = 1) BPFPerCpuArray<Integer> perCpu;
    @BPFMapDefinition(maxEntries = 4) BPFPerCpuHashMap<Short, Long> perCpuHash;
    @BPFMapDefinition(maxEntries = 4) BPFLpmTrie<Prefix, Integer> routes;
    @BPFMapDefinition(maxEntries = 2) BPFQueue<Integer> queue;
    @BPFMapDefinition(maxEntries = 2) BPFStack<Long> stack;
    @BPFMapDefinition(maxEntries = 4096) BPFRingBuffer<Key> ring;
    @BPFMapDefinition(maxEntries = 2) BPFProgArray jumps;

    final GlobalVariable<Integer> counter = new GlobalVariable<>(Integer.parseInt("40"));
    final GlobalVariable<Boolean> register = new GlobalVariable<>(true);
    final GlobalVariable<@Size(8) long[]> results = new GlobalVariable<>(new long[0]);
    final GlobalVariable<@Size(16) String> command = new GlobalVariable<>("");

    @BPFFunction(section = "syscall")
    int changeStruct() {
        Ptr<Everything> found = structs.bpf_get(new Key((byte) 1, 2, "é"));
        if (found == null) {
            return -1;
        }
        Everything value = found.val();
        value.flag = !value.flag;
        value.letter++;
        value.kind = Kind.SPECIAL;
        value.key = new Key((byte) -1, value.grid[1][2], "full!");
        value.word.bytes[0]++;
        value.text = "short";
        return value.signed > 5 ? 1 : 0;
    }

    @BPFFunction
    void increase(BPFBaseMap<Integer, Long> map, int key) {
        Ptr<Long> value = map.bpf_get(key);
        map.put(key, value == null ? 1 : value.val() + 1);
    }

    @BPFFunction(section = "syscall")
    int useMaps() {
        increase(recent, 7);
        increase(array, 3);
        words.put("new", 1);
        words.delete("old");
        perCpu.bpf_put(0, 5);
        perCpuHash.bpf_put((short) 2, 6L);
        int head = 0;
        if (queue.bpf_pop(head)) {
            stack.push((long) head);
        }
        ring.output(new Key((byte) 3, 4, "ring"));
        ring.output(new Key((byte) 5, 6, ""));
        Ptr<Integer> route = routes.bpf_get(new Prefix(32, new byte[] {10, 1, 2, 3}));
        return route == null || !words.containsKey("new") ? -1 : route.val();
    }

    @BPFFunction int stopAtTwo(int index) { return index == 2 ? 7 : 0; }

    @BPFFunction(section = "syscall")
    void callbacks() {
        long[] sums = new long[3];
        int step = counter.incrementAndGet();
        bpfLoop(5, i -> { sums[0] += i * step; return 0; });
        bpfLoop(3, (i, total) -> { total.set(total.val() + i); return 0; }, Ptr.of(sums[1]));
        array.forEach((index, value) -> { sums[2] += index * value; return 0; }, null);
        array.bpf_for_each((index, value) -> { value.set(value.val() + index.val()); return 0; });
        long[] out = results.get();
        out[0] = sums[0];
        out[1] = sums[1];
        out[2] = sums[2];
        out[3] = bpfLoop(9, this::stopAtTwo);
        register.set(counter.compareAndSet(0, 1));
    }

    @BPFFunction(section = "syscall")
    void unsigned() {
        @Unsigned int big = counter.get();
        @Unsigned byte small = (byte) counter.get().intValue();
        int zero = array.containsKey(99) ? 1 : 0;
        long[] out = results.get();
        out[0] = big;
        out[1] = big / 2;
        out[2] = big >> 28;
        out[3] = small;
        out[4] = small == (byte) -2 && big > 0 ? 1 : 0;
        out[5] = counter.get() / zero;
        out[6] = counter.get() % zero;
    }

    @BPFFunction(section = "syscall")
    int inspectTask(Ptr<Exchange> exchange) {
        Ptr<task_struct> task = BPFHelpers.bpf_get_current_task_btf();
        Ptr<task_struct> untrusted = Ptr.voidPointer(BPFHelpers.bpf_get_current_task()).cast();
        command.set(task.val().comm);
        results.get()[0] = task.val().in_execve + 2 * task.val().sched_reset_on_fork;
        exchange.val().taken = readKernel(untrusted.val().tgid) + exchange.val().given;
        if (exchange.val().given < 0) {
            bpf_trace_printk("%d %s %d %d", task.val().pid, "and", 3, 4);
            bpf_trace_printk("never");
        }
        return task.val().tgid;
    }

    @BPFFunction(section = "xdp")
    xdp_action jump(Ptr<xdp_md> context) {
        jumps.tailCall(context, 1);
        return xdp_action.XDP_PASS;
    }

    @BPFFunction(section = "xdp")
    xdp_action rewrite(Ptr<xdp_md> context) {
        Ptr<ethhdr> ethernet = Ptr.voidPointer(context.val().data).cast();
        Ptr<iphdr> ip = ethernet.add(1).cast();
        if (ip.add(1).greaterThan(Ptr.voidPointer(context.val().data_end))) {
            return xdp_action.XDP_ABORTED;
        }
        ethernet.val().h_dest[5] = 9;
        ip.val().version = 4;
        ip.val().ihl += 5;
        ip.val().saddr = bpf_htonl(0x0A000001);
        ip.val().daddr = ip.val().addrs.saddr;
        return xdp_action.XDP_TX;
    }

    static String failure(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException expected) {
            return expected.getMessage();
        }
        return "no failure";
    }

    void checkStructs() {
        Key key = new Key((byte) 1, 2, "é");
        Everything value = new Everything();
        value.letter = '\uFFFE';
        value.grid = new short[][] {{1, 2, 3}, {4, 5, -6}};
        value.word = new Word();
        value.word.whole = 0x0101;
        value.text = "x".repeat(300);
        value.signed = -1;
        assert structs.put(key, value) && testRun("changeStruct") == 1;
        value = structs.get(key);
        assert value.flag && value.letter == '\uFFFF' && value.kind == Kind.SPECIAL && value.text.equals("short");
        assert value.key.equals(new Key((byte) -1, -6, "full!")) && value.word.whole == 0x0102;
        value.word.bytes[1] = 3;
        structs.put(key, value);
        assert structs.get(key).word.whole == 0x0302 && structs.keySet().equals(Set.of(key));
        assert structs.put(new Key((byte) 0, 0, ""), value) && !structs.put(new Key((byte) 0, 1, ""), value);
        assert failure(() -> structs.get(new Key((byte) 0, 0, "sixsix"))).contains("do not fit @Size(5)");
        structs.clear();
        assert structs.isEmpty() && structs.get(key) == null;
    }

    void checkMaps() {
        List<Key> events = new ArrayList<>();
        ring.setCallback(event -> {
            events.add(event);
            if (event.tag() == 3) throw new IllegalStateException("from the callback");
        });
        words.put("old", 0);
        array.set(3, 10L);
        routes.put(new Prefix(8, new byte[] {10}), 8);
        routes.put(new Prefix(16, new byte[] {10, 1}), 16);
        assert queue.push(1) && queue.push(2) && !queue.push(3);
        assert testRun("useMaps") == 16;
        assert recent.get(7) == 1 && array.values().equals(List.of(0L, 0L, 0L, 11L)) && words.keySet().equals(Set.of("new"));
        assert perCpu.sumAll(0) == 5 && perCpuHash.sumAll((short) 2) == 6 && perCpuHash.getAll((short) 3).isEmpty();
        assert levels.get(0) == null && levels.values().equals(Collections.singletonList(null)); // no constant is 0
        assert queue.peek() == 2 && stack.pop() == 1 && stack.pop() == null;
        assert failure(this::consumeAndThrow).equals("from the callback") && ring.poll(Duration.ofSeconds(5)) == 1;
        assert events.equals(List.of(new Key((byte) 3, 4, "ring"), new Key((byte) 5, 6, "")));
    }

    void checkCode() {
        testRun("callbacks");
        assert Arrays.equals(results.get(), new long[] {410, 3, 33, 3, 0, 0, 0, 0}) : Arrays.toString(results.get());
        assert array.get(2) == 2 && !register.get() && counter.compareAndSet(41, -3) && counter.incrementAndGet() == -2;
        testRun("unsigned");
        assert Arrays.equals(results.get(), new long[] {0xFFFFFFFEL, 0x7FFFFFFF, 15, 254, 1, 0, -2, 0}) : Arrays.toString(results.get());
        Exchange exchange = new Exchange();
        exchange.given = 5;
        var result = runSyscallProgram("inspectTask", exchange);
        assert result.retval() > 0 && result.data().taken == result.retval() + 5;
        assert command.get().equals("java") && results.get()[0] == 0;
        assert testRun("jump") == xdp_action.XDP_PASS.value();
        jumps.register(1, getProgramByName("rewrite"));
        byte[] frame = testRunPacket("jump", new byte[34]).data();
        assert frame[5] == 9 && frame[14] == 0x45 && frame[26] == 10 && frame[33] == 1;
        assert failure(() -> testRun("missing")).contains("no entry point named missing");
    }

    public static void main(String[] args) {
        Sharing program = BPFProgram.load(Sharing.class);
        try (program) {
            program.checkStructs();
            program.checkMaps();
            program.checkCode();
        }
        program.close();
        System.out.println(failure(program.counter::get) + ", " + failure(program.array::size));
    }
}
