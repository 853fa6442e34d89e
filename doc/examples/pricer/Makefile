CFLAGS += -O2
LDLIBS += -lm

pricer: pricer.c
