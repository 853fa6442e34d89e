/* SPDX-License-Identifier: MIT */
/*
 * Switches among plans while a program runs.  Level 0 is the exact program, and each level
 * above it is a plan that was given as -fplugin-arg-perforate-level=FILE, the mildest first.
 *
 * Built in any other way, the program has only level 0 and these calls do nothing.  This file
 * needs no library, and may be copied into a project.
 */
#ifndef PERFORATE_H
#define PERFORATE_H

#ifdef __cplusplus
extern "C" {
#endif

/* The rest of this file is the interface; these numbers and this symbol never change. */
enum perforate_request_ {
	PERFORATE_LEVELS_,
	PERFORATE_LEVEL_,
	PERFORATE_SET_LEVEL_,
	PERFORATE_SET_PERIOD_,
	PERFORATE_HEARTBEAT_,
	PERFORATE_RESUME_,
	PERFORATE_BEGIN_SAMPLE_,
	PERFORATE_END_SAMPLE_
};

#if defined(__GNUC__) && defined(__ELF__)
#define PERFORATE_INLINE_ static __inline__ __attribute__((__unused__))
#define PERFORATE_ASK_(request, value) (perforate_ask_ ? perforate_ask_(request, value) : 0)
int perforate_ask_(int request, long value) __asm__("__perforate_adapt")
	__attribute__((__weak__, __visibility__("default")));
#else
#define PERFORATE_INLINE_ static inline
#define PERFORATE_ASK_(request, value) ((void)(value), 0)
#endif

/* The highest level. */
PERFORATE_INLINE_ int perforate_levels(void)
{
	return PERFORATE_ASK_(PERFORATE_LEVELS_, 0);
}

/* The level in force.  A nest of loops runs at the level that it finds as it starts. */
PERFORATE_INLINE_ int perforate_level(void)
{
	return PERFORATE_ASK_(PERFORATE_LEVEL_, 0);
}

/* Chooses the nearest level that exists, and stops the controller. */
PERFORATE_INLINE_ void perforate_set_level(int level)
{
	(void)PERFORATE_ASK_(PERFORATE_SET_LEVEL_, level);
}

/* Has the controller keep the lowest level that gives so many heartbeats a second; 0 stops it. */
PERFORATE_INLINE_ void perforate_set_rate(double per_second)
{
	const double nanoseconds = per_second > 1e-6 ? 1e9 / per_second + 1 : 0;

	(void)PERFORATE_ASK_(PERFORATE_SET_PERIOD_, (long)nanoseconds);
}

/* One more unit of work, such as a frame, is done. */
PERFORATE_INLINE_ void perforate_heartbeat(void)
{
	(void)PERFORATE_ASK_(PERFORATE_HEARTBEAT_, 0);
}

/* The time since the last heartbeat was spent waiting, and is time to spare. */
PERFORATE_INLINE_ void perforate_resume(void)
{
	(void)PERFORATE_ASK_(PERFORATE_RESUME_, 0);
}

/*
 * True at one in EVERY calls above level 0.  Loops then run whole until perforate_end_sample(),
 * so that the program can do a unit of work again and compare the results.
 */
PERFORATE_INLINE_ int perforate_begin_sample(int every)
{
	return PERFORATE_ASK_(PERFORATE_BEGIN_SAMPLE_, every);
}

/* If the loss was not acceptable, that level and those above it are barred for a while. */
PERFORATE_INLINE_ void perforate_end_sample(int is_acceptable)
{
	(void)PERFORATE_ASK_(PERFORATE_END_SAMPLE_, is_acceptable);
}

#ifdef __cplusplus
}
#endif

#endif
