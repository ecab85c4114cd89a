// Showing stored pictures, and taking in the user's own.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import * as icons from "../shared/icons.ts";
import { base64Of } from "../shared/pictures.ts";
import { LIMITS, type PictureId } from "../wire.ts";
import { usePanel } from "./context.ts";
import { IconButton } from "./controls.tsx";

/** A picture's address. Absent while it loads, and if it has expired. */
export function usePicture(id: PictureId | undefined): string | undefined {
  const { services } = usePanel();
  const [loaded, setLoaded] = useState<{ id: PictureId; url: string }>();
  useEffect(() => {
    if (id)
      services.picture(id).then(
        (url) => setLoaded({ id, url }),
        () => {},
      );
  }, [id, services]);
  return loaded?.id === id ? loaded?.url : undefined;
}

interface ReferencesProps {
  ids: PictureId[];
  onRemove?(id: PictureId): void;
}

export function References({ ids, onRemove }: ReferencesProps): JSX.Element | null {
  if (ids.length === 0) return null;
  return (
    <ul class="references">
      {ids.map((id, index) => (
        <li key={id}>
          <Thumbnail id={id} name={`Reference image ${index + 1}`} />
          {onRemove && (
            <IconButton
              icon={icons.close}
              label={`Remove image ${index + 1}`}
              onClick={() => onRemove(id)}
            />
          )}
        </li>
      ))}
    </ul>
  );
}

function Thumbnail({ id, name }: { id: PictureId; name: string }): JSX.Element | null {
  const url = usePicture(id);
  return url ? <img src={url} alt={name} draggable={false} /> : null;
}

/** Any image that the browser can read, as a PNG or JPEG within the limits, in base64. */
export async function readReference(file: File): Promise<string> {
  const tooLarge = new Error(
    `${file.name} is too large. The limits are ${LIMITS.pictureBytes >> 20} MB and ` +
      `${LIMITS.picturePixels / 1e6} megapixels.`,
  );
  if (file.size > LIMITS.pictureBytes) throw tooLarge;
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error(`${file.name} is not an image that can be read. Try a PNG or a JPEG.`);
  });
  try {
    if (bitmap.width * bitmap.height > LIMITS.picturePixels) throw tooLarge;
    // By its first bytes, since a file's name often lies about its format.
    const original = await base64Of(file);
    if (/^(iVBORw0KGg|\/9j\/)/.test(original)) return original;
    const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
    canvas.getContext("2d")!.drawImage(bitmap, 0, 0);
    const png = await canvas.convertToBlob();
    if (png.size > LIMITS.pictureBytes) throw tooLarge;
    return await base64Of(png);
  } finally {
    bitmap.close();
  }
}
