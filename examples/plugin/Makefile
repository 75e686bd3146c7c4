# Builds the plug-ins against an installed libevosim.
CFLAGS = -O3 -fno-math-errno
WORLDS = $$(pkg-config --variable=worlds evosim)

all: peak.so toxic.so

%.so: %.c
	$(CC) $(CFLAGS) -shared -fPIC -I $(WORLDS) $< $$(pkg-config --cflags --libs evosim) -lm -o $@
