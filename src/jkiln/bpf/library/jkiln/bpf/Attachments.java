package jkiln.bpf;

import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Attaches a loaded object's programs. Closing the object detaches them. */
final class Attachments {
    static final int INGRESS = 1, EGRESS = 2;

    private static final int O_CLOEXEC = 0x80000, EOPNOTSUPP = 95, ESRCH = 3;

    private final LoadedObject object;
    private Thread exitHook;

    Attachments(LoadedObject object) {
        this.object = object;
    }

    static List<Integer> interfaces() {
        try {
            List<Integer> indexes = new ArrayList<>();
            for (NetworkInterface candidate : Collections.list(NetworkInterface.getNetworkInterfaces())) {
                if (candidate.isUp() && !candidate.isLoopback()) {
                    indexes.add(candidate.getIndex());
                }
            }
            if (indexes.isEmpty()) {
                throw new BPFError("no network interface but the loopback is up; pass an interface's index");
            }
            return indexes;
        } catch (SocketException failure) {
            throw new BPFError("cannot list the network interfaces: " + failure.getMessage(), failure);
        }
    }

    void attach(String name) {
        keep(object.call("bpf_program__attach", object.program(name)), name);
    }

    /** Those marked for it, and those of the program's own C whose section says where they go. */
    void attachAutomatic() {
        for (String name : object.programNames()) {
            Description.Entry entry = object.description.entry(name);
            if (entry == null || entry.automatic()) {
                Libbpf.Result link = object.call("bpf_program__attach", object.program(name));
                if (entry != null || link.value() != 0 || link.errno() != EOPNOTSUPP && link.errno() != ESRCH) {
                    keep(link, name);
                }
            }
        }
    }

    void attachTables() {
        for (String table : object.description.tables) {
            keep(object.call("bpf_map__attach_struct_ops", object.map(table)), table);
            closeAtExit();
        }
    }

    void attachXdp(String name, int ifindex) {
        keep(object.call("bpf_program__attach_xdp", object.program(name), ifindex), name + " to interface " + ifindex);
    }

    void attachCgroup(String name, String cgroup) {
        String folder = Path.of("/sys/fs/cgroup").resolve(cgroup).toString();
        int descriptor = Libbpf.check(object.call("open", folder, O_CLOEXEC).orErrno(), "open the cgroup " + folder);
        try {
            keep(object.call("bpf_program__attach_cgroup", object.program(name), descriptor), name + " to " + folder);
        } finally {
            Libbpf.call("close", descriptor);
        }
    }

    /** The interface's clsact queue stays, since other programs may have come to use it. */
    void attachTc(String name, int ifindex, int direction) {
        String action = "attach " + name + " to interface " + ifindex;
        int descriptor = (int) object.call("bpf_program__fd", object.program(name)).value();
        byte[] hook = options(24).putInt(ifindex).putInt(direction).array(); // struct bpf_tc_hook
        int status = (int) object.call("bpf_tc_hook_create", hook).value();
        Libbpf.check(status == -Libbpf.EEXIST ? 0 : status, action);
        ByteBuffer filter = options(32).putInt(descriptor); // struct bpf_tc_opts
        Libbpf.check(object.call("bpf_tc_attach", hook, filter.array()).value(), action);
        // Detaching wants only the handle and the priority that attaching chose.
        filter.putInt(8, 0).putInt(16, 0);
        object.onClose(() -> Libbpf.call("bpf_tc_detach", hook, filter.array()));
        closeAtExit();
    }

    /** One of libbpf's option structs, which start with their own size. */
    static ByteBuffer options(int size) {
        return ByteBuffer.allocate(size).order(ByteOrder.nativeOrder()).putLong(size);
    }

    private void keep(Libbpf.Result result, String what) {
        long link = result.pointer("attach " + what);
        object.onClose(() -> Libbpf.call("bpf_link__destroy", link));
    }

    /** For what the kernel would keep after the process has gone. */
    private synchronized void closeAtExit() {
        if (exitHook != null) {
            return;
        }
        exitHook = new Thread(object::close);
        Runtime.getRuntime().addShutdownHook(exitHook);
        object.onClose(() -> {
            try {
                Runtime.getRuntime().removeShutdownHook(exitHook);
            } catch (IllegalStateException exiting) {
                // The hook is what is running.
            }
        });
    }
}
