package guests;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContentCompressor;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.zip.CRC32;
import java.util.zip.GZIPInputStream;

/** An HTTP server on loopback reverses each body, and the JDK's client checks every reply. */
public final class NettyLoad {
    private static final int CLIENTS = 16;
    private static final int REQUESTS_PER_CLIENT = 1000;
    private static final int SERVER_THREADS = 4;
    private static final int LARGE_BODY = 100_000;
    private static final int SMALL_BODY = 2000;
    private static final int LARGE_BODY_INTERVAL = 50;
    private static final int GZIP_INTERVAL = 7;

    private NettyLoad() {}

    public static void main(String[] arguments) throws Exception {
        System.out.println("NIO = " + serve(NioIoHandler.newFactory(), NioServerSocketChannel.class));
        // The native transport is fetched for x86-64 only.
        if (Epoll.isAvailable()) {
            System.out.println("epoll = " + serve(EpollIoHandler.newFactory(), EpollServerSocketChannel.class));
        }
    }

    private static String serve(IoHandlerFactory transport, Class<? extends ServerChannel> type) throws Exception {
        EventLoopGroup loops = new MultiThreadIoEventLoopGroup(SERVER_THREADS, transport);
        try {
            Channel server = new ServerBootstrap().group(loops).channel(type).childHandler(new Pipeline())
                    .bind(InetAddress.getLoopbackAddress(), 0).sync().channel();
            InetSocketAddress address = (InetSocketAddress) server.localAddress();
            String host = address.getAddress().getHostAddress();
            return load(new URI("http", null, host, address.getPort(), "/", null, null));
        } finally {
            loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).sync();
        }
    }

    private static String load(URI server) throws Exception {
        HttpClient http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).proxy(HttpClient.Builder.NO_PROXY).build();
        ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
        try {
            List<Future<Long>> clients = new ArrayList<>();
            for (int seed = 0; seed < CLIENTS; seed++) {
                Random random = new Random(seed);
                clients.add(threads.submit(() -> sendRequests(http, server, random)));
            }
            long checksum = 0;
            for (Future<Long> client : clients) {
                checksum += client.get();
            }
            return CLIENTS * REQUESTS_PER_CLIENT + " replies, checksum " + checksum;
        } finally {
            threads.shutdownNow();
        }
    }

    private static long sendRequests(HttpClient http, URI server, Random random) throws Exception {
        CRC32 checksum = new CRC32();
        for (int i = 0; i < REQUESTS_PER_CLIENT; i++) {
            byte[] body = new byte[1 + random.nextInt(i % LARGE_BODY_INTERVAL == 0 ? LARGE_BODY : SMALL_BODY)];
            random.nextBytes(body);
            byte[] reply = post(http, server, body, i % GZIP_INTERVAL == 0);
            if (!Arrays.equals(reply, reversed(body))) {
                throw new IOException("Reply " + i + " is wrong");
            }
            checksum.update(reply);
        }
        return checksum.getValue();
    }

    private static byte[] post(HttpClient http, URI server, byte[] body, boolean wantsGzip) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(server).timeout(Duration.ofMinutes(1))
                .header("Accept-Encoding", wantsGzip ? "gzip" : "identity")
                .POST(HttpRequest.BodyPublishers.ofByteArray(body)).build();
        byte[] reply = http.send(request, HttpResponse.BodyHandlers.ofByteArray()).body();
        return wantsGzip ? new GZIPInputStream(new ByteArrayInputStream(reply)).readAllBytes() : reply;
    }

    private static byte[] reversed(byte[] bytes) {
        byte[] result = new byte[bytes.length];
        for (int i = 0; i < bytes.length; i++) {
            result[i] = bytes[bytes.length - 1 - i];
        }
        return result;
    }

    private static final class Pipeline extends ChannelInitializer<Channel> {
        @Override
        protected void initChannel(Channel channel) {
            channel.pipeline().addLast(new HttpServerCodec(), new HttpContentCompressor(),
                    new HttpObjectAggregator(LARGE_BODY), new Reverser());
        }
    }

    private static final class Reverser extends SimpleChannelInboundHandler<FullHttpRequest> {
        @Override
        protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
            ByteBuf body = request.content();
            ByteBuf reply = context.alloc().directBuffer(body.readableBytes());
            for (int i = body.writerIndex() - 1; i >= body.readerIndex(); i--) {
                reply.writeByte(body.getByte(i));
            }
            FullHttpResponse response =
                    new DefaultFullHttpResponse(request.protocolVersion(), HttpResponseStatus.OK, reply);
            HttpUtil.setContentLength(response, reply.readableBytes());
            context.writeAndFlush(response);
        }
    }
}
