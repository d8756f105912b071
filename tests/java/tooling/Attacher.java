package tooling;

import com.sun.tools.attach.VirtualMachine;

/** Attaches to its own process, which needs -Djdk.attach.allowAttachSelf. */
public class Attacher {
    public static void main(String[] args) throws Exception {
        VirtualMachine.attach(String.valueOf(ProcessHandle.current().pid())).getSystemProperties();
    }
}
