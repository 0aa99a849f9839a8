package jkiln.bpf;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;

/** The superclass of every {@link BPF} class. Closing a program detaches and unloads it. */
public abstract class BPFProgram implements AutoCloseable {
    // struct bpf_test_run_opts
    private static final int RUN_BYTES = 80, DATA_IN = 8, DATA_OUT = 16, DATA_SIZE_IN = 24, DATA_SIZE_OUT = 28;
    private static final int CONTEXT_IN = 32, CONTEXT_SIZE_IN = 48, RETURN_VALUE = 56;
    private static final int HEADROOM = 4096; // for a packet to grow by
    private static final int SMALLEST_FRAME = 64;
    private static final List<Integer> PACKET_TYPES = List.of(1, 3, 4, 6, 8); // socket filter, tc, XDP, cgroup_skb

    private LoadedObject object;
    private Attachments attachments;

    /** One entry point of a loaded program. */
    public static final class ProgramHandle {
        private final LoadedObject object;
        private final String name;

        private ProgramHandle(LoadedObject object, String name) {
            this.object = object;
            this.name = name;
            object.program(name);
        }

        public String name() {
            return name;
        }

        public int getFd() {
            return ask("bpf_program__fd");
        }

        public int instructionCount() {
            return ask("bpf_program__insn_cnt");
        }

        private int ask(String function) {
            return (int) object.call(function, object.program(name)).value();
        }
    }

    /** What an entry point returned, and the packet or context as it left it. */
    public record RunResult<T>(int retval, T data) {}

    protected BPFProgram() {}

    /** Loads the program into the kernel. Nothing is attached yet. */
    public static <T extends BPFProgram> T load(Class<T> type) {
        T instance = create(type);
        BPFProgram program = instance;
        LoadedObject object = new LoadedObject(new Description(program.getClass()));
        try {
            object.load(type.getSimpleName(), program.getByteCode());
            object.bind(program);
        } catch (RuntimeException | Error failure) {
            object.close();
            throw failure;
        }
        program.object = object;
        program.attachments = new Attachments(object);
        return instance;
    }

    /** The program's ELF object. This needs neither libbpf nor privileges. */
    public static byte[] byteCodeOf(Class<? extends BPFProgram> type) {
        return create(type).getByteCode();
    }

    private static <T extends BPFProgram> T create(Class<T> type) {
        try {
            Class<?> implementation = Class.forName(type.getName() + "Impl", true, type.getClassLoader());
            return type.cast(Reflection.construct(Reflection.attempt(implementation::getDeclaredConstructor)));
        } catch (ClassNotFoundException missing) {
            throw new BPFError(type.getName() + " has no eBPF object: annotate it with @BPF,"
                    + " and compile it with 'jkiln javac -- -Xplugin:BPFCompilerPlugin'");
        }
    }

    /** The ELF object. The generated subclass overrides this. */
    public byte[] getByteCode() {
        throw new BPFError("get an instance from BPFProgram.load");
    }

    /** By its method's name, or by its name in C. */
    public ProgramHandle getProgramByName(String name) {
        return new ProgramHandle(loaded(), name);
    }

    /** Runs an entry point once with BPF_PROG_TEST_RUN, and returns its result. A network hook gets an empty frame. */
    public int testRun(String name) {
        boolean needsPacket = PACKET_TYPES.contains(getProgramByName(name).ask("bpf_program__type"));
        return run(name, needsPacket ? new byte[SMALLEST_FRAME] : null, null).retval;
    }

    /** Runs a network hook on an Ethernet frame. */
    public int testRun(String name, byte[] packet) {
        return run(name, packet, null).retval;
    }

    /** Like {@link #testRun(String, byte[])}, with the frame as the hook left it. */
    public RunResult<byte[]> testRunPacket(String name, byte[] packet) {
        return run(name, packet, null);
    }

    /** Runs an entry point of the section "syscall" on a copy of what its Ptr parameter points at. */
    public <T> RunResult<T> runSyscallProgram(String name, T context) {
        Description.Entry entry = loaded().description.entry(name);
        Codec codec = entry == null ? null : entry.context();
        if (codec == null) {
            throw new BPFError(name + " is no method in the section \"syscall\" with a typed Ptr parameter");
        }
        RunResult<byte[]> result = run(name, null, codec.encode(context));
        return new RunResult<>(result.retval, codec.decode(result.data, 0));
    }

    private RunResult<byte[]> run(String name, byte[] packet, byte[] context) {
        try (Arena arena = Arena.ofConfined()) {
            ByteBuffer options = Attachments.options(RUN_BYTES);
            MemorySegment output = MemorySegment.NULL;
            if (packet != null) {
                output = arena.allocate(packet.length + HEADROOM);
                options.putLong(DATA_IN, arena.allocateFrom(ValueLayout.JAVA_BYTE, packet).address())
                        .putInt(DATA_SIZE_IN, packet.length)
                        .putLong(DATA_OUT, output.address())
                        .putInt(DATA_SIZE_OUT, (int) output.byteSize());
            } else if (context != null) {
                output = arena.allocateFrom(ValueLayout.JAVA_BYTE, context);
                options.putLong(CONTEXT_IN, output.address()).putInt(CONTEXT_SIZE_IN, context.length);
            }
            int descriptor = getProgramByName(name).getFd();
            Libbpf.check(object.call("bpf_prog_test_run_opts", descriptor, options.array()).value(), "test-run "
                    + name);
            output = packet == null ? output : output.asSlice(0, options.getInt(DATA_SIZE_OUT));
            return new RunResult<>(options.getInt(RETURN_VALUE), output.toArray(ValueLayout.JAVA_BYTE));
        }
    }

    /** Attaches an entry point to the place that its section names. */
    public void autoAttachProgram(ProgramHandle program) {
        attachments().attach(program.name);
    }

    public void autoAttachProgram(String name) {
        attachments().attach(name);
    }

    /** Attaches every probe and tracepoint, and each {@link BPFFunction} with {@code autoAttach}. */
    public void autoAttachPrograms() {
        attachments().attachAutomatic();
    }

    /** Registers the program's {@link StructOps} tables with the kernel. */
    public void attachStructOps() {
        attachments().attachTables();
    }

    /** Hands the waiting events of every ring buffer that has a callback to it. */
    public void consumeAndThrow() {
        loaded().ringBuffers.stream().filter(BPFRingBuffer::hasCallback).forEach(BPFRingBuffer::consumeAndThrow);
    }

    /** Prints what eBPF programs write with bpf_trace_printk, until the process ends. */
    public void tracePrintLoop() {
        tracePrintLoop(TraceLog.TraceFields::line);
    }

    /** Like {@link #tracePrintLoop()}. An entry for which the format gives null is left out. */
    public void tracePrintLoop(Function<TraceLog.TraceFields, String> format) {
        TraceLog.print(TraceLog.PIPE, format);
    }

    @Override
    public void close() {
        if (object != null) {
            object.close();
        }
    }

    Attachments attachments() {
        loaded();
        return attachments;
    }

    private LoadedObject loaded() {
        if (object == null) {
            throw new BPFError("the program is not loaded: get it from BPFProgram.load");
        }
        return object;
    }
}
