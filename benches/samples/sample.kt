package com.example.garden

import com.example.garden.model.Bed
import com.example.garden.model.Plant
import com.example.garden.weather.*
import java.time.LocalDate
import kotlin.math.max

private const val LITRES_PER_DEGREE = 0.15

typealias Schedule = Map<Bed, List<Task>>

/** Something that a bed needs today. */
sealed interface Task {
    data class Water(val litres: Double) : Task

    data class Harvest(val plant: Plant, val urgent: Boolean = false) : Task

    object Cover : Task
}

enum class Season(val factor: Double) {
    SPRING(1.0),
    SUMMER(1.6),
    AUTUMN(0.7),
    WINTER(0.2),
}

val LocalDate.season: Season
    get() = Season.entries[(monthValue + 9) % 12 / 3]

fun Plant.isRipe(today: LocalDate): Boolean = !sown.plusDays(daysToHarvest).isAfter(today)

/** Works out each day's tasks from the forecast. */
class Planner(
    private val beds: List<Bed>,
    private val forecasts: ForecastService,
    private val onWarning: (String) -> Unit = {},
) : AutoCloseable {
    private val history = mutableMapOf<LocalDate, Schedule>()

    val lastPlanned: LocalDate?
        get() = history.keys.maxOrNull()

    suspend fun plan(today: LocalDate): Schedule {
        val forecast = try {
            forecasts.forDay(today)
        } catch (failure: ForecastException) {
            onWarning("No forecast for $today: ${failure.message}")
            Forecast.typical(today.season)
        }
        return beds.associateWith { bed -> tasksFor(bed, forecast, today) }.also { history[today] = it }
    }

    private fun tasksFor(bed: Bed, forecast: Forecast, today: LocalDate): List<Task> {
        val tasks = mutableListOf<Task>()
        // Rain counts against what the heat takes out.
        val litres = max(0.0, forecast.high * LITRES_PER_DEGREE * today.season.factor - forecast.rain) * bed.area
        if (litres > 0) {
            tasks += Task.Water(litres)
        }
        for (plant in bed.plants) {
            if (plant.isRipe(today)) {
                tasks += Task.Harvest(plant, urgent = forecast.low < 0)
            }
        }
        if (forecast.low < FROST && bed.plants.any { it.tender }) {
            tasks += Task.Cover
        }
        return tasks
    }

    fun describe(schedule: Schedule): String = buildString {
        schedule.forEach { (bed, tasks) ->
            appendLine(bed.name)
            tasks.map(::describe).sorted().forEach { appendLine("  $it") }
        }
    }

    private fun describe(task: Task): String = when (task) {
        is Task.Water -> "Water with ${task.litres.toInt()} litres"
        is Task.Harvest -> "Pick the ${task.plant.name}" + if (task.urgent) " before the frost" else ""
        Task.Cover -> "Cover overnight"
    }

    override fun close() {
        history.clear()
        forecasts.disconnect()
    }

    companion object {
        const val FROST = 2

        @JvmStatic
        fun offline(vararg beds: Bed) = Planner(beds.toList(), ForecastService.NONE)
    }
}
