package tooling;

import java.lang.management.ManagementFactory;
import java.lang.management.RuntimeMXBean;
import java.util.Properties;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

/** Connects to the local JMX server of its own VM, whose address it needs jdk.internal.vm exported to read. */
public class JmxClient {
    public static void main(String[] args) throws Exception {
        Object properties = Class.forName("jdk.internal.vm.VMSupport").getMethod("getAgentProperties").invoke(null);
        String address = ((Properties) properties).getProperty("com.sun.management.jmxremote.localConnectorAddress");
        try (JMXConnector connector = JMXConnectorFactory.connect(new JMXServiceURL(address))) {
            RuntimeMXBean runtime =
                    ManagementFactory.getPlatformMXBean(connector.getMBeanServerConnection(), RuntimeMXBean.class);
            Checks.checkEqual(ProcessHandle.current().pid(), runtime.getPid());
        }
    }
}
