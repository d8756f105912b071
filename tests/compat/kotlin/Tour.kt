// Uses many parts of the language, so that many parts of its compiler run.
import kotlin.properties.Delegates
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitAll
import kotlinx.coroutines.channels.Channel
import kotlinx.coroutines.flow.asFlow
import kotlinx.coroutines.flow.fold
import kotlinx.coroutines.flow.map
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking

enum class Operator(val symbol: Char, val apply: (Long, Long) -> Long) {
    PLUS('+', Long::plus),
    TIMES('*', Long::times),
}

sealed interface Expression {
    data class Number(val value: Long) : Expression
    data class Binary(val operator: Operator, val left: Expression, val right: Expression) : Expression
    data object Variable : Expression
}

fun Expression.at(x: Long): Long = when (this) {
    is Expression.Number -> value
    is Expression.Binary -> operator.apply(left.at(x), right.at(x))
    Expression.Variable -> x
}

operator fun Expression.plus(other: Expression) = Expression.Binary(Operator.PLUS, this, other)

operator fun Expression.times(other: Expression) = Expression.Binary(Operator.TIMES, this, other)

@JvmInline
value class Metres(val count: UInt) : Comparable<Metres> {
    override fun compareTo(other: Metres) = count.compareTo(other.count)
}

class Tag(private val name: String) {
    private val children = mutableListOf<Tag>()

    operator fun String.invoke(fill: Tag.() -> Unit = {}) {
        children += Tag(this).apply(fill)
    }

    override fun toString(): String = children.joinToString("", "<$name>", "</$name>")
}

class History<T>(first: T, private val values: MutableList<T> = mutableListOf(first)) : Iterable<T> by values {
    var current: T by Delegates.observable(first) { _, _, new -> values += new }
}

inline fun <reified T> Iterable<*>.countOf() = count { it is T }

tailrec fun gcd(a: Long, b: Long): Long = if (b == 0L) a else gcd(b, a % b)

val primes by lazy {
    sequence {
        val found = mutableListOf<Int>()
        for (candidate in generateSequence(2) { it + 1 }) {
            if (found.asSequence().takeWhile { it * it <= candidate }.none { candidate % it == 0 }) {
                found += candidate
                yield(candidate)
            }
        }
    }.take(20_000).toList()
}

fun sumInCoroutines(): Long = runBlocking(Dispatchers.Default) {
    val channel = Channel<Int>(capacity = 8)
    launch {
        primes.forEach { channel.send(it) }
        channel.close()
    }
    List(8) {
        async {
            var sum = 0L
            for (prime in channel) {
                sum += prime
            }
            sum
        }
    }.awaitAll().sum()
}

fun main() {
    val polynomial = Expression.Variable * Expression.Variable + Expression.Number(41)
    println("polynomial = $polynomial ${(1L..1_000_000L).sumOf(polynomial::at)}")
    println("digits = ${primes.groupingBy { it % 10 }.eachCount().toSortedMap()}")
    println("gaps = ${primes.zipWithNext { a, b -> Metres((b - a).toUInt()) }.max()}")
    println("tags = ${Tag("html").apply { "body" { repeat(2) { "p"() } } }}")
    println("history = ${History<Any>(1).apply { current = "two" }.countOf<String>()}")
    println("failure = ${runCatching { check(gcd(12, 18) == 1L) { "not coprime" } }}")
    println("channel = ${sumInCoroutines()}")
    val cubes = primes.asFlow().map { it.toBigInteger().pow(3) }
    println("flow = ${runBlocking { cubes.fold(0.toBigInteger()) { a, b -> a + b } }}")
}
