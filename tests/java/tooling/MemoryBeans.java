package tooling;

import static tooling.Checks.check;
import static tooling.Checks.checkEqual;

import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryNotificationInfo;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.lang.management.PlatformManagedObject;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

public class MemoryBeans {
    static final int LARGE = 10 << 20;
    static final GarbageCollectorMXBean YOUNG = find(GarbageCollectorMXBean.class, "Shunt Young");
    static final GarbageCollectorMXBean FULL = find(GarbageCollectorMXBean.class, "Shunt Full");
    static final MemoryPoolMXBean OLD = find(MemoryPoolMXBean.class, "Shunt Old Gen");
    static volatile Object kept;

    public static void main(String[] args) throws Exception {
        checkEqual(null, FULL.getLastGcInfo());
        checkEqual(List.of("Shunt Full"), List.of(OLD.getMemoryManagerNames()));
        checkEqual(List.of("Shunt Eden Space", "Shunt Survivor Space"), List.of(YOUNG.getMemoryPoolNames()));
        countsCollections();
        followsUsage();
        announcesCollections();
        watchesThresholds();
    }

    static <T extends PlatformManagedObject> T find(Class<T> type, String name) {
        return ManagementFactory.getPlatformMXBeans(type).stream()
                .filter(bean -> bean.getObjectName().getKeyProperty("name").equals(name))
                .findAny()
                .orElseThrow();
    }

    static BlockingQueue<Notification> listenTo(Object bean) {
        BlockingQueue<Notification> queue = new LinkedBlockingQueue<>();
        ((NotificationEmitter) bean).addNotificationListener((sent, handback) -> queue.add(sent), null, null);
        return queue;
    }

    static void countsCollections() {
        long young = YOUNG.getCollectionCount();
        while (YOUNG.getCollectionCount() == young) {
            kept = new byte[1000];
        }
        checkEqual(0L, FULL.getCollectionCount());
        System.gc();
        checkEqual(1L, FULL.getCollectionCount());
        checkEqual(1L, FULL.getLastGcInfo().getId());
    }

    static void followsUsage() {
        kept = new byte[LARGE];
        System.gc();
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        check(heap.getUsed() > LARGE && OLD.getCollectionUsage().getUsed() > LARGE, heap);
        checkEqual(Runtime.getRuntime().maxMemory(), heap.getMax());

        kept = null;
        System.gc();
        GcInfo info = FULL.getLastGcInfo();
        check(info.getMemoryUsageBeforeGc().get(OLD.getName()).getUsed() > LARGE, "before");
        check(info.getMemoryUsageAfterGc().get(OLD.getName()).getUsed() < LARGE, "after");
        check(OLD.getUsage().getUsed() < LARGE && OLD.getPeakUsage().getUsed() > LARGE, OLD.getPeakUsage());
        OLD.resetPeakUsage();
        check(OLD.getPeakUsage().getUsed() < LARGE, OLD.getPeakUsage());
        check(ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getUsed() > 0, "metadata");
    }

    static void announcesCollections() throws InterruptedException {
        BlockingQueue<Notification> notifications = listenTo(FULL);
        long before = FULL.getCollectionCount();
        System.gc();
        System.gc();
        for (int i = 1; i <= 2; i++) {
            var sent = GarbageCollectionNotificationInfo.from((CompositeData) notifications.take().getUserData());
            checkEqual("System.gc()", sent.getGcCause());
            checkEqual("end of major GC", sent.getGcAction());
            checkEqual(before + i, sent.getGcInfo().getId());
        }
    }

    static void watchesThresholds() throws InterruptedException {
        BlockingQueue<Notification> notifications = listenTo(ManagementFactory.getMemoryMXBean());
        OLD.setUsageThreshold(LARGE);
        OLD.setCollectionUsageThreshold(LARGE);
        checkEqual(0L, OLD.getUsageThresholdCount());
        kept = new byte[LARGE];
        System.gc();
        checkEqual(MemoryNotificationInfo.MEMORY_THRESHOLD_EXCEEDED, notifications.take().getType());
        checkEqual(MemoryNotificationInfo.MEMORY_COLLECTION_THRESHOLD_EXCEEDED, notifications.take().getType());
        System.gc();
        checkEqual(MemoryNotificationInfo.MEMORY_COLLECTION_THRESHOLD_EXCEEDED, notifications.take().getType());
        checkEqual(1L, OLD.getUsageThresholdCount());
    }
}
