# Builds each world in this folder as a plug-in, against an installed libevosim.
CFLAGS = -O2 -fno-math-errno

all: $(patsubst %.c,%.so,$(wildcard *.c))

%.so: %.c
	$(CC) $(CFLAGS) -shared -fPIC $< $$(pkg-config --cflags --libs evosim) -lm -o $@
