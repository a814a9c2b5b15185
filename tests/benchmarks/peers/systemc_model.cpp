// The sleeping queuing machine in SystemC, with the events of plain_simpy.py.
// Usage: systemc_model TABLE.csv CYCLES NU GAMMA. Prints the seconds per cycle and a'Qa.
#define SC_INCLUDE_DYNAMIC_PROCESSES
#include <algorithm>
#include <chrono>
#include <cmath>
#include <deque>
#include <fstream>
#include <functional>
#include <iterator>
#include <random>
#include <sstream>
#include <systemc>
#include <vector>

using namespace sc_core;
using Time = sc_dt::uint64;
constexpr Time CYCLE = 100000000, DELAY = 1000;

static Time now() { return sc_time_stamp().value(); }
static void wait_until(Time time) { wait(sc_time::from_value(time - now())); }

class Wire {
 public:
  explicit Wire(std::function<void(int, double)> receiver) : receive(std::move(receiver)) {
    sc_spawn_options method;
    method.spawn_method();
    method.dont_initialize();
    method.set_sensitivity(&due);
    sc_spawn([this] { deliver(); }, nullptr, &method);
  }

  void send(int pattern, double value = 0) {
    if (in_flight.empty()) due.notify(sc_time::from_value(DELAY));
    in_flight.push_back({now() + DELAY, pattern, value});
  }

 private:
  struct Entry { Time arrival; int pattern; double value; };

  void deliver() {
    while (!in_flight.empty() && in_flight.front().arrival <= now()) {
      receive(in_flight.front().pattern, in_flight.front().value);
      in_flight.pop_front();
    }
    if (!in_flight.empty()) due.notify(sc_time::from_value(in_flight.front().arrival - now()));
  }

  std::function<void(int, double)> receive;
  std::deque<Entry> in_flight;
  sc_event due;
};

struct Machine {
  size_t m = 0;
  Time cycles = 0, summed_until = 0;
  double nu = 0, rate = 0, integral = 0;
  int trapped = 0, locked = 0;
  std::vector<double> y, gram, alpha, activation;
};

// One valence: its queue, its kernel and the wires between them.
struct Side {
  Machine& machine;
  const double valence;
  std::vector<int> own;
  int showing = 0;
  double level = 0, threshold = 0;
  Side* other = nullptr;
  Wire to_switch{[this](int pattern, double) { showing = pattern; }};
  Wire to_memory{[this](int pattern, double feedback) {
    machine.activation[pattern] -= machine.rate * valence * feedback;
  }};
  Wire to_integrator{[this](int, double value) {
    machine.integral += valence * (level - other->level) * (now() - machine.summed_until);
    machine.summed_until = now();
    level = value;
  }};
  Wire to_kernel{[this](int pattern, double) {
    const double value = machine.gram[machine.trapped * machine.m + pattern];
    to_integrator.send(pattern, value);
    to_memory.send(pattern, machine.y[machine.trapped] * value);
  }};

  Side(Machine& whole, double sign) : machine(whole), valence(sign) {
    for (size_t i = 0; i < machine.m; i++)
      if (machine.y[i] == valence) own.push_back(i);
    sc_spawn([this] { run(); });
  }

  void set_weights() {
    const double cap = 1.0 / machine.m;
    double low = INFINITY, high = -INFINITY;
    for (int i : own) {
      low = std::min(low, machine.activation[i] - cap);
      high = std::max(high, machine.activation[i]);
    }
    for (int step = 0; step < 60; step++) {
      if (!(low < threshold && threshold < high)) threshold = (low + high) / 2;
      double excess = -machine.nu / 2, regular = 1e-9;
      for (int i : own) {
        const double weight = std::clamp(machine.activation[i] - threshold, 0.0, cap);
        machine.alpha[i] = weight;
        excess += weight;
        regular += weight > 0 && weight < cap;
      }
      if (std::abs(excess) < 1e-12) return;
      (excess > 0 ? low : high) = threshold;
      threshold += excess / regular;
    }
  }

  void run() {
    const auto& alpha = machine.alpha;
    for (Time cycle = 0; cycle < machine.cycles; cycle++) {
      wait_until(cycle * CYCLE);
      set_weights();
      std::sort(own.begin(), own.end(), [&](int a, int b) { return alpha[a] > alpha[b]; });
      for (int pattern : own) {
        to_kernel.send(pattern);
        if (const Time endurance = alpha[pattern] * (CYCLE - 4 * DELAY) * 2 / machine.nu) {
          to_switch.send(pattern);
          wait(sc_time::from_value(endurance));
        }
      }
    }
  }
};

static void read_table(const char* path, double gamma, Machine& machine) {
  std::vector<std::vector<double>> x;
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  while (std::getline(file, line)) {
    std::replace(line.begin(), line.end(), ',', ' ');
    std::istringstream cells(line);
    x.emplace_back(std::istream_iterator<double>(cells), std::istream_iterator<double>());
    machine.y.push_back(x.back().back());
    x.back().pop_back();
  }
  machine.m = x.size();
  machine.alpha = machine.activation = std::vector<double>(x.size());
  machine.gram.reserve(x.size() * x.size());
  for (const auto& a : x)
    for (const auto& b : x) {
      double distance = 0;
      for (size_t k = 0; k < a.size(); k++) distance += (a[k] - b[k]) * (a[k] - b[k]);
      machine.gram.push_back(std::exp(-gamma * distance));
    }
}

int sc_main(int, char** arguments) {
  sc_set_time_resolution(1, SC_NS);
  Machine machine;
  machine.cycles = std::stol(arguments[2]);
  machine.nu = std::stod(arguments[3]);
  read_table(arguments[1], std::stod(arguments[4]), machine);
  Side positive(machine, 1), negative(machine, -1);
  positive.other = &negative;
  negative.other = &positive;
  sc_spawn([&] {
    std::mt19937_64 random(0);
    for (Time cycle = 0; cycle < machine.cycles; cycle++) {
      wait_until(cycle * CYCLE);
      machine.trapped = machine.locked;
      machine.integral = 0;
      machine.rate = 0.2 / machine.m / (1 + cycle / 1000.0);
      wait_until(now() + 2 * DELAY + random() % (CYCLE - 2 * DELAY));
      machine.locked = (random() % 2 ? positive : negative).showing;
    }
  });

  const auto began = std::chrono::steady_clock::now();
  sc_start();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
  double objective = 0;
  for (size_t i = 0; i < machine.m; i++)
    for (size_t j = 0; j < machine.m; j++)
      objective += machine.alpha[i] * machine.y[i] * machine.alpha[j] * machine.y[j] *
                   machine.gram[i * machine.m + j];
  std::printf("%.4e %.6e\n", taken.count() / machine.cycles, objective);
  return 0;
}
