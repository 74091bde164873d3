// Corrects the drift of a time-lapse, and crops it to the area that stayed in view.
//
// It corrects the active stack. With no image open it makes its own.
// From the shell, to save the results in a folder:  ./kiln macro macros/correct-drift.ijm FOLDER

folder = getArgument();
if (nImages == 0) makeSample();
raw = getImageID();

options = "model=rigid reference=previous channel=1 crop";
if (folder != "") {
    File.makeDirectory(folder);
    options += " transforms=[" + folder + "/transforms.json] plot=[" + folder + "/drift.png]";
}
run("Kiln SIFT Align", options);
steady = getImageID();

failed = parseInt(call("kiln.app.Kiln.value", "failed"));
print("failed=" + failed);
if (failed > 0) print("Look at these planes: " + call("kiln.app.Kiln.value", "failed_planes"));
print("flicker_before=" + flicker(raw));
print("flicker_after=" + flicker(steady));

selectImage(steady);
if (folder != "") saveAs("Tiff", folder + "/steady.tif");

// How much a pixel changes over the stack, on average. Drift raises it.
function flicker(id) {
    selectImage(id);
    run("Z Project...", "projection=[Standard Deviation]");
    mean = getValue("Mean");
    close();
    return mean;
}

// Twenty noisy frames of a field of cells on a stage that creeps and turns.
function makeSample() {
    random("seed", 1);
    newImage("field", "32-bit black", 400, 320, 1);
    for (i = 0; i < 700; i++) {
        size = 3 + 14 * pow(random, 3);
        setColor(300 + 1500 * random);
        fillOval(400 * random, 320 * random, size, size * (0.6 + random));
    }
    run("Gaussian Blur...", "sigma=1.2");
    run("Add...", "value=200");
    newImage("cells", "32-bit black", 320, 240, 20);
    for (t = 0; t < 20; t++) {
        selectImage("field");
        run("Duplicate...", "title=frame");
        run("Rotate... ", "angle=" + 0.1 * t + " interpolation=Bicubic");
        run("Translate...", "x=" + 0.9 * t + " y=" + -8 * sin(t / 4) + " interpolation=Bicubic");
        makeRectangle(40, 40, 320, 240);
        random("seed", t);
        run("Add Specified Noise...", "standard=20");
        run("Copy");
        close();
        selectImage("cells");
        setSlice(t + 1);
        run("Paste");
    }
    close("field");
    selectImage("cells");
    run("Select None");
    Stack.setDimensions(1, 1, 20);
    setSlice(1);
    resetMinAndMax();
}
