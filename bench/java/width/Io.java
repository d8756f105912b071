package width;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A temporary file, and a connection over the loopback interface. */
public final class Io {
    private Io() {}

    private static Path temporaryFile(byte[] contents) throws IOException {
        File file = File.createTempFile("width", null);
        file.deleteOnExit();
        return Files.write(file.toPath(), contents);
    }

    /** Writes a block and reads it back. */
    public static Job file(int size) throws IOException {
        byte[] block = Inputs.bytes(size);
        RandomAccessFile file = new RandomAccessFile(temporaryFile(block).toFile(), "rw");
        return () -> {
            file.seek(0);
            file.write(block);
            file.seek(0);
            return file.read(block) + block[size - 1];
        };
    }

    public static Job channel(int size) throws IOException {
        ByteBuffer block = ByteBuffer.wrap(Inputs.bytes(size));
        FileChannel channel =
                FileChannel.open(temporaryFile(block.array()), StandardOpenOption.READ, StandardOpenOption.WRITE);
        return () -> channel.write(block.clear(), 0) + channel.read(block.clear(), 0) + block.get(size - 1);
    }

    /** Opens a file, decodes its lines, and closes it. */
    public static Job lines(int size) throws IOException {
        byte[] text = Inputs.text(size);
        for (int end = 0; end < size; end += 64) {
            text[end] = '\n';
        }
        Path path = temporaryFile(text);
        return () -> Files.readAllLines(path).size();
    }

    /** Sends a block to a thread that sends it back. */
    public static Job socket(int size) throws IOException {
        byte[] block = Inputs.bytes(size);
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Socket client = new Socket(server.getInetAddress(), server.getLocalPort());
            client.setTcpNoDelay(true);
            startEcho(server.accept());
            return () -> {
                client.getOutputStream().write(block);
                return client.getInputStream().readNBytes(block, 0, size) + block[size - 1];
            };
        }
    }

    private static void startEcho(Socket socket) {
        Thread echo = new Thread(() -> {
            try (socket) {
                socket.setTcpNoDelay(true);
                socket.getInputStream().transferTo(socket.getOutputStream());
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        });
        echo.setDaemon(true);
        echo.start();
    }
}
