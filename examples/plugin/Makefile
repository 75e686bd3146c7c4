# Builds the plug-ins against an installed libevosim.
CFLAGS = -O3 -fno-math-errno

all: haven.so moths.so

%.so: %.c
	$(CC) $(CFLAGS) -shared -fPIC $< $$(pkg-config --cflags --libs evosim) -lm -o $@
