package jkiln.bpf;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An object in the kernel, and everything that must be released with it. */
final class LoadedObject {
    private static final Pattern REJECTED = Pattern.compile("prog '(\\w+)': BPF program load failed");
    private static final int LOG_BYTES = 16 << 20;
    // struct bpf_object_open_opts, up to the fields that libbpf 1.0 has.
    private static final int OPTIONS_BYTES = 76, OBJECT_NAME = 8, LOG_BUFFER = 56, LOG_SIZE = 64;
    private static final int BTF_DATA_SECTION = 15, READ_WRITE = 3, MAP_SHARED = 1;

    final Arena lifetime = Arena.ofShared();
    final Description description;
    final List<BPFRingBuffer<?>> ringBuffers = new ArrayList<>();
    private final Deque<Runnable> releases = new ArrayDeque<>();
    /** Held for reading while libbpf works on the object, so that closing cannot free it meanwhile. */
    private final ReentrantReadWriteLock use = new ReentrantReadWriteLock();
    private final Map<BPFMap, Long> maps = new HashMap<>();
    private boolean closed;
    private long object;

    LoadedObject(Description description) {
        this.description = description;
    }

    void load(String name, byte[] bytes) {
        Libbpf.open();
        for (Description.Requirement needed : description.requirements) {
            Libbpf.require(needed.major(), needed.minor(), needed.feature());
        }
        Libbpf.takeWarnings();
        long log = Libbpf.call("calloc", LOG_BYTES, 1).pointer("make room for the verifier's log");
        onClose(() -> Libbpf.call("free", log));
        MemorySegment options = lifetime.allocate(OPTIONS_BYTES, Long.BYTES);
        options.set(JAVA_LONG, 0, OPTIONS_BYTES);
        // The kernel takes a map's name from this, and allows few characters in it.
        options.set(JAVA_LONG, OBJECT_NAME, lifetime.allocateFrom(name.replaceAll("\\W", "_")).address());
        options.set(JAVA_LONG, LOG_BUFFER, log);
        options.set(JAVA_LONG, LOG_SIZE, LOG_BYTES);
        MemorySegment elf = lifetime.allocateFrom(JAVA_BYTE, bytes);
        object = Libbpf.call("bpf_object__open_mem", elf, bytes.length, options).pointer("open " + name);
        onClose(() -> Libbpf.call("bpf_object__close", object));
        int status = (int) Libbpf.call("bpf_object__load", object).value();
        String warnings = Libbpf.takeWarnings();
        if (status < 0) {
            String text = Libbpf.text(log);
            Matcher rejected = REJECTED.matcher(warnings);
            if (status == -Libbpf.EPERM || text.isBlank() || !rejected.find()) {
                throw Libbpf.failure("load " + name, -status, warnings);
            }
            Description.Entry entry = description.entry(rejected.group(1));
            throw entry == null ? new BPFVerifierException(name + "." + rejected.group(1), text)
                    : new BPFVerifierException(name + "." + entry.method(), text, entry.file(), entry.line());
        }
    }

    /** Gives the program's fields their maps and their memory. */
    void bind(BPFProgram program) {
        for (Description.MapField described : description.maps) {
            Field field = described.field();
            BPFMap map = (BPFMap) Reflection.attempt(() -> field.getType().getDeclaredConstructor().newInstance());
            maps.put(map, map(described.name()));
            map.bind(this, field.getName(), maps.get(map), described.key(), described.value());
            set(field, program, map);
            if (map instanceof BPFRingBuffer<?> ring) {
                ringBuffers.add(ring);
            }
        }
        Map<String, MemorySegment> memory = description.globals.isEmpty() ? Map.of() : variables();
        for (Description.Global global : description.globals) {
            Field field = global.field();
            if (Reflection.attempt(() -> field.get(program)) == null) {
                set(field, program, new GlobalVariable<>(null));
            }
            ((GlobalVariable<?>) Reflection.attempt(() -> field.get(program))).bind(global.value(),
                    memory.get(global.name()));
        }
    }

    private static void set(Field field, Object owner, Object value) {
        Reflection.attempt(() -> {
            field.set(owner, value);
            return null;
        });
    }

    /** Maps the section .data, and finds each variable in it by the object's BTF. */
    private Map<String, MemorySegment> variables() {
        long map = map(".data");
        long size = (int) call("bpf_map__value_size", map).value();
        long address = call("mmap", 0, size, READ_WRITE, MAP_SHARED, (int) call("bpf_map__fd", map).value(), 0)
                .pointer("map the global variables");
        onClose(() -> Libbpf.call("munmap", address, size));
        MemorySegment data = MemorySegment.ofAddress(address).reinterpret(size, lifetime, null);
        long btf = call("bpf_object__btf", object).pointer("read the object's BTF");
        int id = Libbpf.check(call("btf__find_by_name_kind", btf, ".data", BTF_DATA_SECTION).value(), "find .data");
        MemorySegment section = Libbpf.memory(call("btf__type_by_id", btf, id).value());
        Map<String, MemorySegment> variables = new HashMap<>();
        // Three words of header, and then a type, an offset and a size for each variable.
        for (int entry = 1; entry <= (section.getAtIndex(JAVA_INT, 1) & 0xFFFF); entry++) {
            int[] words = section.asSlice(12L * entry, 12).toArray(JAVA_INT);
            int nameOffset = Libbpf.memory(call("btf__type_by_id", btf, words[0]).value()).get(JAVA_INT, 0);
            String name = Libbpf.text(call("btf__name_by_offset", btf, nameOffset).value());
            variables.put(name, data.asSlice(words[1], words[2]));
        }
        return variables;
    }

    /** libbpf has mapped the arena, at the address that its definition asks for. */
    MemorySegment arenaMemory(BPFArena arena) {
        long size = (long) arena.getMaxEntries() * (int) call("getpagesize").value();
        long address = call("bpf_map__map_extra", maps.get(arena)).value();
        return MemorySegment.ofAddress(address).reinterpret(size, lifetime, null);
    }

    long map(String name) {
        return call("bpf_object__find_map_by_name", object, name).pointer("find the map " + name);
    }

    /** By its method's name or its name in C. */
    long program(String name) {
        Description.Entry entry = description.entry(name);
        long program = call("bpf_object__find_program_by_name", object, entry == null ? name : entry.name()).value();
        if (program == 0) {
            throw new BPFError("there is no entry point named " + name + "; there are " + programNames());
        }
        return program;
    }

    List<String> programNames() {
        List<String> names = new ArrayList<>();
        for (long program = 0; (program = call("bpf_object__next_program", object, program).value()) != 0; ) {
            names.add(Libbpf.text(call("bpf_program__name", program).value()));
        }
        return names;
    }

    Libbpf.Result call(String function, Object... arguments) {
        use.readLock().lock();
        try {
            if (closed) {
                throw new BPFError("the program is closed");
            }
            return Libbpf.call(function, arguments);
        } finally {
            use.readLock().unlock();
        }
    }

    void onClose(Runnable release) {
        synchronized (releases) {
            releases.push(release);
        }
    }

    /** Releases in the reverse order of acquiring. Mapped memory becomes unreachable for Java first. */
    void close() {
        if (use.getReadHoldCount() > 0) {
            throw new BPFError("a program cannot be closed from its own ring buffer's callback");
        }
        use.writeLock().lock();
        try {
            if (!closed) {
                closed = true;
                lifetime.close();
                synchronized (releases) {
                    releases.forEach(Runnable::run);
                }
            }
        } finally {
            use.writeLock().unlock();
        }
    }
}
