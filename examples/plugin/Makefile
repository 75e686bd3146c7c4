# Builds the plug-in against an installed libevosim.
CFLAGS = -O3 -fno-math-errno

peak.so: peak.c
	$(CC) $(CFLAGS) -shared -fPIC $< $$(pkg-config --cflags --libs evosim) -lm -o $@
