# SPDX-License-Identifier: GPL-3.0-or-later
#
# Prints an input of the benchmark "name" with "count" items, which also seeds it.

# The generator of Park and Miller, since each awk has a rand() of its own.
function uniform(low, high) {
	seed = seed * 48271 % 2147483647
	return low + (high - low) * seed / 2147483647
}

# Spot, strike, rate, dividend rate, volatility, years, put or call, and two unused numbers.
# All are near the money: the relative error of a price that is nearly 0 would swamp the rest.
function print_options(    i, spot, strike, rate, volatility, years) {
	print count
	for (i = 0; i < count; i++) {
		spot = uniform(20, 200)
		strike = spot * uniform(0.9, 1.1)
		rate = uniform(0.01, 0.08)
		volatility = uniform(0.15, 0.65)
		years = uniform(0.25, 2)
		printf "%.2f %.2f %.4f 0.00 %.2f %.2f %s 0.00 0.00\n", spot, strike, rate, volatility, years,
			uniform(0, 1) < 0.5 ? "P" : "C"
	}
}

# Elements are wired to their neighbours in a layout that the annealer has to find again.
# They are listed in random order, since canneal first places them as it reads them.
function print_netlist(    side, order, i, other, element, wires, neighbour) {
	side = int(sqrt(count)) + 2
	print count, side, side
	for (i = 0; i < count; i++) {
		other = int(uniform(0, i + 1))
		order[i] = order[other]
		order[other] = i
	}
	for (i = 0; i < count; i++) {
		element = order[i]
		printf "e%d 1", element
		for (wires = 0; wires < 2; wires++) {
			neighbour = element + side * int(uniform(0, 3))
			neighbour += int(uniform(0, 3)) - side - 1
			if (neighbour >= 0 && neighbour < count && neighbour != element)
				printf " e%d", neighbour
		}
		print " END"
	}
}

BEGIN {
	seed = count
	if (name == "blackscholes")
		print_options()
	else
		print_netlist()
}
