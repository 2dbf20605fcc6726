// The colors of `make timeline`, so that the slides look like the students' own timelines.
import vm from 'node:vm';

import {read} from './project.js';

/** @typedef {{meaning: string, fill: string, ink: string}} Paint */

/** @type {{slicePaint: (kind: string) => Paint, holderPaint: (holders: number) => Paint}} */
export const {slicePaint, holderPaint} =
    vm.runInNewContext(`${read('tools/timeline/page/palette.js')}; ({slicePaint, holderPaint})`);
